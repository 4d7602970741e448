import { isRunning, statusField } from '../linux/processes.ts';
import { HotasmError } from '../model/errors.ts';
import type { Sampler } from './sampler.ts';
import type { Exit, Target } from './types.ts';

const WATCH_MILLISECONDS = 50;

/** Samples a process that someone else started. Only its parent learns how it ended, so `exited` does not say. */
export async function attachTo(pid: number, sampler: Sampler, sampling: boolean): Promise<Target> {
  if (!isRunning(pid)) throw new HotasmError('input', `No process has the id ${pid}. Find it with pgrep or ps.`);
  const owner = Number(statusField(pid, 'Tgid'));
  if (owner !== pid) throw new HotasmError('input', `${pid} is a thread of process ${owner}. Use --pid ${owner}.`);
  await sampler.attach(pid, sampling);
  const exited = new Promise<Exit>((resolve) => {
    const watch = setInterval(() => {
      if (isRunning(pid)) return;
      clearInterval(watch);
      resolve({ code: null, signal: null });
    }, WATCH_MILLISECONDS).unref();
  });
  return { pid, stdout: null, stderr: null, exited };
}
