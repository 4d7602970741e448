import { spawn } from 'node:child_process';
import { delimiter, resolve } from 'node:path';
import { HotasmError } from '../model/errors.ts';
import { isProgram } from '../model/is-program.ts';

export interface ToolOptions {
  /** On top of this process's. */
  env?: Readonly<Record<string, string>>;
  cwd?: string;
  signal?: AbortSignal;
  timeoutSeconds?: number;
  /** An open file that the tool gets as its descriptor 3. */
  descriptor?: number;
}

export interface ToolResult {
  ok: boolean;
  timedOut: boolean;
  /** The end of stdout and stderr together. */
  output: string;
}

const KEPT_OUTPUT = 200_000;
/** Runtimes delete their own temporary files on SIGTERM, given this long. */
export const GRACE_MILLISECONDS = 1500;

/** Runs a program to its end and leaves none of its children. After an abort it throws the signal's reason. */
export async function runTool(command: readonly string[], options: ToolOptions = {}): Promise<ToolResult> {
  const { env, cwd, signal, timeoutSeconds, descriptor } = options;
  signal?.throwIfAborted();
  const child = spawn(command[0]!, command.slice(1), {
    cwd,
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', descriptor ?? 'ignore'],
  });
  const result = { ok: false, timedOut: false, output: '' };
  for (const stream of [child.stdout!, child.stderr!]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      result.output = (result.output + text).slice(-KEPT_OUTPUT);
    });
  }
  const timers: NodeJS.Timeout[] = [];
  const killGroup = (name: NodeJS.Signals): void => {
    try {
      process.kill(-child.pid!, name);
    } catch {
      // Nothing is left of it.
    }
  };
  const stop = (): void => {
    killGroup('SIGTERM');
    timers.push(setTimeout(killGroup, GRACE_MILLISECONDS, 'SIGKILL'));
  };
  const expire = (): void => {
    result.timedOut = true;
    stop();
  };
  if (timeoutSeconds) timers.push(setTimeout(expire, timeoutSeconds * 1000));
  signal?.addEventListener('abort', stop);
  try {
    result.ok = await new Promise((done, fail) => {
      child.on('error', (error) => fail(new HotasmError('failure', `Cannot start ${command[0]}: ${error.message}`)));
      child.on('exit', () => killGroup('SIGKILL'));
      child.on('close', (code) => done(code === 0));
    });
  } finally {
    timers.forEach(clearTimeout);
    signal?.removeEventListener('abort', stop);
  }
  signal?.throwIfAborted();
  return result;
}

/** The absolute path of a program given by its path, or by a name to look for in these folders and then on PATH. */
export function findProgram(name: string, firstFolders: readonly string[] = []): string | null {
  const folders = name.includes('/') ? ['.'] : [...firstFolders, ...(process.env.PATH ?? '').split(delimiter)];
  return folders.map((folder) => resolve(folder, name)).find(isProgram) ?? null;
}

/** The program that `--runtime` names. */
export function chosenRuntime(name: string): string {
  const path = findProgram(name);
  if (!path) throw new HotasmError('input', `The runtime ${name} is not a program. Give the path of its executable.`);
  return path;
}

/** The last lines of a program's output, for an error message. */
export function lastLines(output: string, count = 20): string {
  return output.trim().split('\n').slice(-count).join('\n');
}
