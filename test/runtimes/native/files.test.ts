import { mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { HeldFiles, MAX_HELD_FILES } from '../../../src/runtimes/native/held-files.ts';
import { NativeCode } from '../../../src/runtimes/native/index.ts';
import { elfAt, functionsOf } from '../../formats/elf/support.ts';
import { impostor, libraryAndCaller, shell } from '../../live/native/support.ts';
import { scratchFolder } from '../../support/cli.ts';
import { testWith } from '../../support/toolchains.ts';

/** Maps libwork.so as a live recording would, and returns a function that names the code of `hidden`. */
function mapped(folder, hidden, symbolFolders = []) {
  const path = join(folder, 'libwork.so');
  const { offset, address, size } = elfAt(path).segments.find(({ executable }) => executable);
  const mapping = {
    start: address,
    end: address + size,
    fileOffset: offset,
    path,
    buildId: null,
    inode: statSync(path).ino,
  };
  const native = new NativeCode({ symbolFolders, live: true, searchFolders: [] });
  native.open(mapping, { pid: process.pid, memory: null });
  return () => native.find(mapping, hidden).unit.identity().name;
}

testWith(['gcc'])('a debug file is found in each usual place, and only if it is of the same build', () => {
  const folder = libraryAndCaller();
  impostor(folder);
  const hidden = functionsOf(elfAt(folder, 'libwork.so')).addressOf('hidden');
  const id = elfAt(folder, 'libwork.so').buildId();
  shell(
    folder,
    'objcopy --only-keep-debug libwork.so linked; objcopy -S --add-gnu-debuglink=linked libwork.so; mv linked kept',
  );
  vi.stubEnv('DEBUGINFOD_CACHE_PATH', join(folder, 'cache'));
  const places = [
    `symbols/.build-id/${id.slice(0, 2)}/${id.slice(2)}.debug`,
    'symbols/libwork.so.dbg',
    'symbols/libwork.so',
    'linked',
    '.debug/linked',
    `cache/${id}/debuginfo`,
  ];
  for (const place of places.map((each) => join(folder, each))) {
    mkdirSync(dirname(place), { recursive: true });
    for (const [file, name] of [
      ['kept', /^hidden$/],
      ['other.so', /^libwork\.so\+0x/],
    ]) {
      renameSync(join(folder, file), place);
      expect(mapped(folder, hidden, [join(folder, 'symbols')])(), place).toMatch(name);
      renameSync(place, join(folder, file));
    }
  }
  vi.unstubAllEnvs();
});

for (const [change, name] of [
  ['rm libwork.so', 'hidden'],
  ['mv other.so libwork.so', 'hidden'],
  ['cat other.so > libwork.so', '[libwork.so]'],
]) {
  testWith(['gcc'])(`after \`${change}\` a library's first sample is in ${name}`, () => {
    const folder = libraryAndCaller();
    impostor(folder);
    const nameOfHidden = mapped(folder, functionsOf(elfAt(folder, 'libwork.so')).addressOf('hidden'));
    shell(folder, change);
    expect(nameOfHidden()).toBe(name);
  });
}

test.runIf(process.platform === 'linux')('only so many files are held open, and the rest are found again', () => {
  const folder = scratchFolder();
  const before = readdirSync('/proc/self/fd').length;
  const files = Array.from({ length: 2 * MAX_HELD_FILES }, (_, index) => {
    writeFileSync(join(folder, `${index}`), `${index}`);
    return new HeldFiles().open(join(folder, `${index}`));
  });
  expect(files.map((file) => Number(Buffer.from(file.read(0, 9))))).toEqual([...files.keys()]);
  expect(readdirSync('/proc/self/fd').length - before).toBeLessThanOrEqual(MAX_HELD_FILES);
});
