import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { repository, scratchFolder } from '../../support/cli.ts';

export const source = (name: string) => join(repository, 'test/live/programs/native', name);

export function shell(cwd: string, script: string) {
  return execFileSync('sh', ['-ec', script], { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
}

/** A folder with `caller` and the `libwork.so` that it loads. `flags` are for both. */
export function libraryAndCaller(flags = '-Wl,--build-id') {
  const folder = scratchFolder();
  const gcc = `gcc -O2 -fno-omit-frame-pointer ${flags}`;
  shell(folder, `${gcc} -shared -fPIC -o libwork.so '${source('library.c')}'`);
  shell(folder, `${gcc} -o caller '${source('caller.c')}' -L. -lwork '-Wl,-rpath,$ORIGIN'`);
  return folder;
}

/** Builds `other.so`, whose code lies where libwork's does but has names that begin with `wrong`. */
export function impostor(folder: string, flags = '-Wl,--build-id') {
  const renames = '-Dhidden=wrong_hidden -Dexported=wrong_ex -Dtiny=wrong';
  shell(
    folder,
    `gcc -O2 -fno-omit-frame-pointer ${flags} ${renames} -shared -fPIC -o other.so '${source('library.c')}'`,
  );
}

export function functionNamed(profile, pattern: RegExp) {
  const found = profile.functions.find(({ name }) => pattern.test(name));
  if (!found) throw new Error(`No ${pattern} among ${profile.functions.slice(0, 10).map(({ name }) => name)}`);
  return found;
}
