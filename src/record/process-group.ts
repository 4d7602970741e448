import { processTree, statusOf } from '../linux/processes.ts';

/**
 * Signals the descendants of `root`, and those of the `followed` processes that lost their parent but are still in
 * this process's group. A followed pid alone is no proof, since the record of its exit may have been lost.
 */
export function signalTree(root: number | null, followed: readonly number[], signal: NodeJS.Signals): void {
  const ownGroup = statusOf(process.pid)?.group;
  const orphans = followed.filter((pid) => pid !== process.pid && statusOf(pid)?.group === ownGroup);
  for (const pid of new Set([...(root === null ? [] : processTree(root)), ...orphans])) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has exited meanwhile.
    }
  }
}

/** Whether a Ctrl-C at the terminal reaches this process, and so the program that it started. */
export function isInForeground(): boolean {
  const status = statusOf(process.pid);
  return status !== null && status.group === status.terminalGroup;
}
