import { copyFileSync, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, relative, resolve } from 'node:path';
import type { PrepareOptions } from '../../harnesses/harness.ts';
import { lastLines } from '../../harnesses/tool.ts';
import { HotasmError } from '../../model/errors.ts';
import { installSteps } from './dependencies.ts';
import { checkOut, findCommit, runIn } from './git.ts';

export interface CheckoutOptions extends PrepareOptions {
  /** A shell command that readies a checkout, in place of the install that its lock files call for. */
  setup?: string;
}

export interface Source {
  path: string;
  classpath: string | undefined;
  notes: string[];
}

/** A copy of one of these would not be built from the ref's code. */
const BUILT = /\.(jar|csproj)$/i;

/** Puts the benchmark's repository, as it is at `ref` and with its dependencies, into the empty folder `checkout`. */
export async function sourceAtRef(
  path: string,
  ref: string,
  checkout: string,
  options: CheckoutOptions,
): Promise<Source> {
  const { signal, onStage, setup } = options;
  if (!existsSync(path)) throw new HotasmError('input', `${path} does not exist.`);
  const own = realpathSync(path);
  const { root, commit } = await findCommit(dirname(own), ref, signal);
  onStage?.(`checking out ${ref}`);
  await checkOut(root, commit, checkout, signal);

  const notes: string[] = [];
  const name = relative(root, own);
  const copy = join(checkout, name);
  if (!existsSync(copy) && !BUILT.test(copy)) {
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(own, copy);
    notes.push(`${ref} has no ${name}, so the working tree's was run on that commit's code.`);
  }
  const steps = setup ? [{ cwd: checkout, command: ['sh', '-c', setup] }] : installSteps(checkout, copy);
  for (const { cwd, command } of steps) {
    const shown = setup ?? command.slice(0, 2).join(' ');
    onStage?.(`running ${shown}`);
    const { ok, output } = await runIn(cwd, command, signal);
    const remedy = setup ? '' : '\nIf it needs another command, give that with --setup.';
    if (!ok)
      throw new HotasmError('failure', `${shown} failed in the checkout of ${ref}:\n${lastLines(output)}${remedy}`);
  }
  if (!existsSync(copy)) {
    throw new HotasmError('input', `${ref} has no ${name}. Give --setup a command that makes it in a fresh checkout.`);
  }

  const entries = options.classpath?.split(delimiter).map((entry) => {
    const inside = relative(root, resolve(entry));
    if (inside.startsWith('..')) return entry;
    if (existsSync(join(checkout, inside.replace(/\*$/, '')))) return join(checkout, inside);
    notes.push(`${ref} has no ${inside}, so both sides use the working tree's. If it is built, build it with --setup.`);
    return entry;
  });
  return { path: copy, classpath: entries?.join(delimiter), notes };
}
