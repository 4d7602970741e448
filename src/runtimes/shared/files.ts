import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
  unlinkSync,
} from 'node:fs';
import { join } from 'node:path';

/** Null where the file system says no: the files of another process come and go, and may not be ours to touch. */
export function attempt<T>(action: () => T): T | null {
  try {
    return action();
  } catch (error) {
    if (error instanceof Error && 'code' in error) return null;
    throw error;
  }
}

/** Never opens a FIFO or a device, which a path in an imported file could name. */
export function openRegularFile(path: string): number | null {
  return attempt(() => {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return null;
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    if (fstatSync(descriptor).isFile()) return descriptor;
    closeSync(descriptor);
    return null;
  });
}

/** Fills as much of `buffer` as the file has from `position` on, and returns that part. */
export function readInto(buffer: Buffer, descriptor: number, position: number): Buffer {
  return buffer.subarray(0, attempt(() => readSync(descriptor, buffer, 0, buffer.length, position)) ?? 0);
}

/** A file of /proc/<pid>; null once the process is gone. */
export function readProcessFile(pid: number, name: string): string | null {
  return attempt(() => readFileSync(`/proc/${pid}/${name}`, 'utf8'));
}

export function filesMatching(folder: string, pattern: RegExp): string[] {
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

export function removeFile(path: string): void {
  attempt(() => unlinkSync(path));
}

/** The process's id as it knows it, which differs inside a container. Its files are named after this one. */
export function innermostPid(pid: number): number {
  return Number(/^NSpid:.*\b(\d+)$/m.exec(readProcessFile(pid, 'status') ?? '')?.[1] ?? pid);
}

/** One of the variables that the process started with. */
export function processVariable(pid: number, name: string): string | null {
  const entries = readProcessFile(pid, 'environ')?.split('\0');
  return entries?.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1) ?? null;
}
