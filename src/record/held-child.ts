import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { HotasmError } from '../model/errors.ts';
import type { Exit, Launch, Target } from './types.ts';

/** A process that exists, but has not yet begun its program. */
export interface HeldChild extends Target {
  release(): void;
  /** Makes it exit without running the program; so does the death of this process. */
  abandon(): void;
}

const SHELL_NAME = /^[A-Za-z_]\w*$/;

const OUTPUTS = {
  inherit: ['inherit', 'inherit', 'inherit'],
  stderr: ['inherit', 2, 'inherit'],
  pipe: ['ignore', 'pipe', 'pipe'],
} as const;

/** Starts a shell that waits for a line, and then becomes the program. */
export function holdChild(launch: Launch): Promise<HeldChild> {
  return hold((waitThenExec) => waitThenExec, launch);
}

/**
 * The same with another shell in between, whose exit `exited` gives. Node would take the stop of a traced child of its
 * own for that child's end.
 */
export function holdGrandchild(launch: Launch): Promise<HeldChild> {
  return hold(stayAsParent, launch);
}

/** Outlives the signals meant for the program, and keeps its own remarks ("Killed") to itself. */
function stayAsParent(waitThenExec: string): string {
  return `trap : INT TERM HUP QUIT; exec 4>&2 2>/dev/null; /bin/sh -c '${waitThenExec} 2>&4 4>&-' "$0" "$@"; exit`;
}

/**
 * Shells drop variables such as `Db:Password`, so each travels as the value of another, and `env` puts it back. They
 * stay off the waiting shell's command line, which every user can read.
 */
function carryDropped(env: NodeJS.ProcessEnv): { carriers: Record<string, string>; restore: string } {
  const dropped = Object.entries(env).filter(([name, value]) => !SHELL_NAME.test(name) && value !== undefined);
  const carriers = Object.fromEntries(dropped.map((entry, index) => [`HOTASM_CARRIED_${index}`, entry.join('=')]));
  const names = Object.keys(carriers);
  const words = ['/usr/bin/env', ...names.map((name) => `-u ${name}`), '--', ...names.map((name) => `"$${name}"`)];
  return { carriers, restore: names.length > 0 ? words.join(' ') : '' };
}

async function hold(wrap: (waitThenExec: string) => string, { command, env, cwd, output }: Launch): Promise<HeldChild> {
  const { carriers, restore } = carryDropped(env);
  // `env` would take a program with = in its path for one more variable.
  const through = restore && command[0]!.includes('=') ? 'nice -n 0' : '';
  const script = wrap(`echo $$ >&3 && read -r _ <&3 && exec ${restore} ${through} "$@" 3<&-`);
  const child = spawn('/bin/sh', ['-c', script, 'hotasm', ...command], {
    env: { ...env, ...carriers },
    cwd,
    stdio: [...OUTPUTS[output], 'pipe'],
  });
  const exited = new Promise<Exit>((resolve) => child.once('exit', (code, signal) => resolve({ code, signal })));
  const fail = (cause: string): never => {
    throw new HotasmError('failure', `Could not start ${command[0]} through /bin/sh: ${cause}.`);
  };
  await once(child, 'spawn').catch((error: Error) => fail(error.message));
  // A write fails if the child was killed meanwhile, which `exited` reports.
  const gate = (child.stdio[3] as Duplex).on('error', () => {});
  const announced = await Promise.race([once(gate, 'data'), exited.then(() => null)]);
  return {
    pid: Number(announced?.[0] ?? fail('it was ended at once')),
    stdout: child.stdout,
    stderr: child.stderr,
    exited,
    release: () => gate.end('\n'),
    abandon: () => gate.destroy(),
  };
}
