import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { HotasmError } from '../model/errors.ts';
import type { Exit, Launch, Target } from './types.ts';

/** A process that exists, but has not yet begun its program. */
export interface HeldChild extends Target {
  release(): void;
  /** Makes it exit without running the program; so does the death of this process. */
  abandon(): void;
}

const WAIT_THEN_EXEC = 'read -r _ <&3 && exec "$@" 3<&-';
const SHELL_NAME = /^[A-Za-z_]\w*$/;

const OUTPUTS = {
  inherit: ['inherit', 'inherit', 'inherit'],
  stderr: ['inherit', 2, 'inherit'],
  pipe: ['ignore', 'pipe', 'pipe'],
} as const;

/** Starts a shell that waits for a line, and then becomes the program. */
export async function holdChild({ command, env, cwd, output }: Launch): Promise<HeldChild> {
  // Shells drop variables such as `Logging:Level`, so `env` puts them back.
  const dropped = Object.entries(env).filter(([name, value]) => !SHELL_NAME.test(name) && value !== undefined);
  const restore = dropped.length > 0 ? ['/usr/bin/env', '--', ...dropped.map((entry) => entry.join('='))] : [];
  const child = spawn('/bin/sh', ['-c', WAIT_THEN_EXEC, 'hotasm', ...restore, ...command], {
    env,
    cwd,
    stdio: [...OUTPUTS[output], 'pipe'],
  });
  const exited = new Promise<Exit>((resolve) => child.once('exit', (code, signal) => resolve({ code, signal })));
  await once(child, 'spawn').catch((error: Error) => {
    throw new HotasmError('failure', `Could not start ${command[0]} through /bin/sh: ${error.message}.`);
  });
  // The write fails if the child was killed meanwhile, which `exited` reports.
  const gate = (child.stdio[3] as Writable).on('error', () => {});
  return {
    pid: child.pid!,
    stdout: child.stdout,
    stderr: child.stderr,
    exited,
    release: () => gate.end('\n'),
    abandon: () => gate.destroy(),
  };
}
