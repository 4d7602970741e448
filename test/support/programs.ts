import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { repository } from './cli.ts';

const sources = join(repository, 'test/live/programs');

/** Makes a thing once for the whole test run, in a folder that every user may read. */
export function madeOnce(name: string, make: (folder: string) => void) {
  const folder = join(inject('sharedFolder'), name);
  if (!existsSync(folder)) {
    mkdirSync(folder);
    make(folder);
    chmodSync(folder, 0o755);
  }
  return folder;
}

/** The path of a program that is compiled from `test/live/programs/<source>`. */
export function compiledC(source: string) {
  const name = source.replace(/.*\/|\.c$/g, '');
  const flags = ['-O2', '-fno-omit-frame-pointer', '-pthread'];
  return join(
    madeOnce(`c-${name}`, (folder) => execFileSync('gcc', [...flags, '-o', join(folder, name), join(sources, source)])),
    name,
  );
}

function splitFolder(language: string, [program, ...args]: string[] = []) {
  return madeOnce(`split-${language}`, (cwd) => {
    cpSync(join(sources, 'split'), cwd, { recursive: true });
    if (program) execFileSync(program, args, { cwd });
  });
}

/** For each language, a command whose `heavy` does three times the work of its `light`, for about 50 µs a round. */
export const SPLIT = {
  c: (rounds) => [compiledC('split/split.c'), `${rounds}`],
  node: (rounds) => ['node', join(splitFolder('node'), 'split.mjs'), `${rounds}`],
  java: (rounds) => [
    'java',
    ...['quiet', 'dontinline,Split::light', 'dontinline,Split::heavy'].map((order) => `-XX:CompileCommand=${order}`),
    ...['-cp', splitFolder('java', ['javac', '-encoding', 'UTF-8', 'Split.java']), 'Split', `${rounds}`],
  ],
  dotnet: (rounds) => {
    const build = ['dotnet', 'build', '-c', 'Release', '-o', 'out', '--disable-build-servers'];
    return ['dotnet', join(splitFolder('dotnet', build), 'out/Split.dll'), `${rounds}`];
  },
};
