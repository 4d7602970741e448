// Checks a commit out into a new repository that borrows the user's objects. A worktree would leave its entry in the
// user's .git after a crash, and an archive leaves out submodules and the files marked export-ignore.
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { lastLines, runTool, type ToolResult } from '../../harnesses/tool.ts';
import { HotasmError } from '../../model/errors.ts';

/** Git sets these for its hooks. They would point every command in the checkout at the user's own repository. */
const REPOSITORY_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_COMMON_DIR', 'GIT_OBJECT_DIRECTORY'];

/** Runs a program for which `cwd` alone decides the repository. */
export function runIn(cwd: string, command: readonly string[], signal?: AbortSignal): Promise<ToolResult> {
  return runTool(['env', ...REPOSITORY_VARIABLES.flatMap((name) => ['-u', name]), ...command], { cwd, signal });
}

async function git(cwd: string, args: string[], signal?: AbortSignal, settings: string[] = []): Promise<string> {
  const options = ['core.hooksPath=/dev/null', ...settings].flatMap((setting) => ['-c', setting]);
  const { ok, output } = await runIn(cwd, ['git', ...options, ...args], signal);
  if (!ok) throw new HotasmError('failure', `git ${args[0]} failed:\n${lastLines(output)}`);
  return lastLines(output, 1);
}

/** The root of the working tree that holds `folder`, and the commit that `ref` names there. */
export async function findCommit(
  folder: string,
  ref: string,
  signal?: AbortSignal,
): Promise<{ root: string; commit: string }> {
  const top = await runIn(folder, ['git', 'rev-parse', '--show-toplevel'], signal);
  if (!top.ok) {
    throw new HotasmError(
      'input',
      `git:${ref} needs the benchmark to be in a git repository.\n${lastLines(top.output)}`,
    );
  }
  const found = await runIn(folder, ['git', 'rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`], signal);
  if (!found.ok) {
    throw new HotasmError('input', `The repository has no commit "${ref}". Check the name, or git fetch it first.`);
  }
  return { root: lastLines(top.output, 1), commit: lastLines(found.output, 1) };
}

/** The settings with which a partial clone fetches the files that it lacks. */
async function remotesOf(root: string, signal: AbortSignal | undefined): Promise<string[]> {
  const keys = '^remote\\..*\\.(url|promisor|partialclonefilter)$';
  const { output } = await runIn(root, ['git', 'config', '-z', '--get-regexp', keys], signal);
  return [...output.matchAll(/([^\n\0]+)\n([^\0]*)\0/g)].map(([, key, value]) => `${key}=${value}`);
}

/** Fills the empty folder `to`, and only reads the repository at `root`. */
export async function checkOut(root: string, commit: string, to: string, signal?: AbortSignal): Promise<void> {
  const own = resolve(root, await git(root, ['rev-parse', '--git-common-dir'], signal));
  const format = await git(root, ['rev-parse', '--show-object-format'], signal);
  await git(to, ['init', '--quiet', '--template=', `--object-format=${format}`], signal);
  writeFileSync(join(to, '.git/objects/info/alternates'), `${join(own, 'objects')}\n`);
  if (existsSync(join(own, 'shallow'))) copyFileSync(join(own, 'shallow'), join(to, '.git/shallow'));
  // Without --force, git reports success although it could not write a file.
  await git(to, ['checkout', '--quiet', '--force', '--detach', commit], signal, await remotesOf(root, signal));

  const listed = await runIn(to, ['git', 'config', '-z', '-f', '.gitmodules', '--get-regexp', '\\.path$'], signal);
  for (const [, path] of listed.output.matchAll(/\n([^\0]+)\0/g)) {
    // A submodule that the user has not cloned is empty in their tree too.
    const pinned = await runIn(to, ['git', 'rev-parse', '--verify', `HEAD:${path}`], signal);
    if (!pinned.ok || !existsSync(join(root, path!, '.git'))) continue;
    await checkOut(join(root, path!), lastLines(pinned.output, 1), join(to, path!), signal);
  }
}
