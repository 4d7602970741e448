import { createHash } from 'node:crypto';
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { HotasmError } from '../model/errors.ts';
import { runTool } from './tool.ts';

/** Builds beyond this many are deleted, least recently used first, once they have been idle for `IDLE_MILLISECONDS`. */
const KEPT_BUILDS = 48;
const IDLE_MILLISECONDS = 3600_000;

export function cacheRoot(): string {
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'hotasm');
}

export function digest(parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex').slice(0, 20);
}

function prune(builds: string): void {
  const folders = readdirSync(builds).map((name) => {
    const path = join(builds, name);
    return { path, used: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 };
  });
  for (const { path, used } of folders.sort((a, b) => b.used - a.used).slice(KEPT_BUILDS)) {
    if (Date.now() - used > IDLE_MILLISECONDS) rmSync(path, { recursive: true, force: true });
  }
}

/**
 * Gives `work` sole use of the cache folder for a key. Another run may rebuild it as soon as `work` ends, so `work`
 * copies out what it needs.
 */
export async function withCacheFolder<T>(
  key: readonly string[],
  signal: AbortSignal | undefined,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const builds = join(cacheRoot(), 'builds');
  const folder = join(builds, digest(key));
  let descriptor: number;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    utimesSync(folder, new Date(), new Date());
    descriptor = openSync(join(folder, 'lock'), 'w');
  } catch (error) {
    const reason = (error as Error).message;
    throw new HotasmError(
      'failure',
      `Cannot use the build cache (${reason}). Set XDG_CACHE_HOME to a writable folder.`,
    );
  }
  try {
    // The lock belongs to our open file, so it outlives `flock` and cannot outlive us.
    const { ok, output } = await runTool(['flock', '3'], { descriptor, signal });
    if (!ok) throw new HotasmError('failure', `Cannot lock ${folder}: ${output}Set XDG_CACHE_HOME to a local folder.`);
    prune(builds);
    return await work(folder);
  } finally {
    closeSync(descriptor);
  }
}

/** Runs `build` unless the last build that was recorded in `stampFile` succeeded on these same inputs. */
export async function unlessFresh(
  stampFile: string,
  inputs: readonly (string | Uint8Array)[],
  build: () => Promise<void>,
): Promise<void> {
  const stamp = digest(inputs);
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;
  rmSync(stampFile, { force: true });
  await build();
  writeFileSync(stampFile, stamp);
}
