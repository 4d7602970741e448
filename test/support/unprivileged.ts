import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { join, relative } from 'node:path';
import { builtFolder, repository, scratchFolder, start } from './cli.ts';
import { madeOnce } from './programs.ts';

const NOBODY = 65534;

/** A copy of the build and its dependencies, since the checkout may lie where another user cannot read. */
function readableCli() {
  const copy = madeOnce('hotasm', (folder) => {
    const listed = execFileSync('npm', ['ls', '--omit=dev', '--all', '--parseable'], { cwd: repository });
    for (const path of listed.toString().trim().split('\n').slice(1)) {
      cpSync(path, join(folder, relative(repository, path)), { recursive: true });
    }
    cpSync(builtFolder, join(folder, 'dist'), { recursive: true });
    cpSync(join(repository, 'package.json'), join(folder, 'package.json'));
  });
  return join(copy, 'dist/cli.js');
}

export function openFolder() {
  const folder = scratchFolder();
  chmodSync(folder, 0o777);
  return folder;
}

/** Starts hotasm as a user who is not root, behind the `wrapper` command. */
export function startUnprivileged(args, { wrapper = [], cwd = openFolder(), env = {} } = {}) {
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const home = process.getuid() === 0 ? { HOME: openFolder(), XDG_CACHE_HOME: '' } : {};
  const [program, ...words] = [...wrapper, process.execPath, readableCli(), ...args];
  return start(program, words, { cwd, env: { ...home, ...env }, ...user });
}
