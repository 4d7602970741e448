import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { hotasmJson, scratchFolder } from '../../support/cli.ts';
import {
  expectSameBoundaries,
  expectSameShares,
  perfShares,
  shareOf,
  symbolBoundaries,
} from '../../support/oracles.ts';
import { SPLIT } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';
import { startUnprivileged } from '../../support/unprivileged.ts';
import { profileIn } from '../../support/watch.ts';
import { functionNamed, impostor, libraryAndCaller, shell, source } from './support.ts';

async function record(command: string[], cwd = scratchFolder(), options: string[] = []) {
  return (await hotasmJson(['record', ...options, '--', ...command], { cwd })).profiles[0];
}

const LIBRARY = ['./caller', 'library', '6000'];
const sourceShare = (profile, name) => profile.sources.find((each) => each.name === name)?.percent ?? 0;

testWith(['gcc', 'perf', 'objdump'])("a C program has perf's shares and objdump's instructions", async () => {
  const command = SPLIT.c(15_000);
  const profile = profileIn(await startUnprivileged(['record', '--format', 'json', '--', ...command]).done);
  expectSameShares(profile, perfShares(command), [/^heavy$/, /^light$/]);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
  for (const name of ['heavy', 'light']) {
    const offsets = functionNamed(profile, new RegExp(`^${name}$`)).instructions.map(({ offset }) => offset);
    expect(offsets).toEqual(symbolBoundaries(command[0], name));
  }
});

testWith(['gcc', 'objdump'])('a stripped library has listings and a note, and names with --symbols', async () => {
  const folder = libraryAndCaller();
  shell(
    folder,
    'mkdir kept; objcopy --only-keep-debug libwork.so kept/libwork.so.debug; cp libwork.so whole; strip libwork.so',
  );
  const stripped = await record(LIBRARY, folder);
  const start = /^0*(\w+) t hidden/m.exec(shell(folder, 'nm whole'));
  const unnamed = functionNamed(stripped, new RegExp(`^libwork\\.so\\+0x${start[1]}$`));
  expectSameBoundaries(unnamed.instructions, symbolBoundaries(join(folder, 'whole'), 'hidden'));
  expect(shareOf(stripped, /^exported$/)).toBeGreaterThan(30);
  expect(stripped.unnamedPercent).toBeGreaterThan(30);
  expect(stripped.unresolvedPercent).toBeLessThanOrEqual(0.5);
  expect(stripped.notes.join()).toMatch(/libwork\.so, which is stripped.*--symbols/);

  const named = await record(LIBRARY, folder, ['--symbols', 'kept']);
  expect(shareOf(named, /^hidden$/)).toBeGreaterThan(30);
  expect(functionNamed(named, /^exported$/).instructions.map(({ target }) => target)).toContain('hidden');
  expect(named.notes.join()).not.toMatch(/stripped/);
});

testWith(['gcc'])('PLT entries and the calls through them are named', async () => {
  const profile = await record(['./caller', 'plt', '10000'], libraryAndCaller(), ['--all']);
  expect(shareOf(profile, /^tiny@plt$/)).toBeGreaterThan(0);
  expect(functionNamed(profile, /^main$/).instructions.map(({ target }) => target)).toContain('tiny@plt');
});

testWith(['gcc'])('the vDSO has its share and its code', async () => {
  const profile = await record(['./caller', 'vdso', '5000'], libraryAndCaller());
  const hottest = profile.functions.find((func) => func.source === '[vdso]');
  expect(hottest.instructions.length).toBeGreaterThan(5);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
});

testWith(['gcc'])('kernel functions are named where they may be seen', async () => {
  const profile = await record(['./caller', 'kernel', '4000'], libraryAndCaller());
  const kallsyms = readFileSync('/proc/kallsyms', 'latin1');
  if (!profile.kernelSampled) return expect(sourceShare(profile, 'kernel')).toBeLessThan(50);
  expect(sourceShare(profile, 'kernel')).toBeGreaterThan(50);
  const { name } = profile.functions.find((func) => func.source === 'kernel');
  expect(/^ffff/m.test(kallsyms) ? kallsyms.includes(` ${name}\n`) : name === '[kernel]', name).toBe(true);
});

testWith(['g++'])('C++ names are demangled, and the symbol is kept', async () => {
  const folder = scratchFolder();
  shell(folder, `g++ -O1 -o names '${source('names.cpp')}'`);
  expect((await record(['./names'], folder)).functions[0]).toMatchObject({
    name: 'geometry::Grid<unsigned int>::fold(unsigned int) const',
    symbol: '_ZNK8geometry4GridIjE4foldEj',
  });
});

for (const [mangling, flags] of [
  ['legacy', ''],
  ['v0', '-C symbol-mangling-version=v0'],
]) {
  testWith(['rustc'])(`Rust's ${mangling} names are demangled`, async () => {
    const folder = scratchFolder();
    shell(folder, `rustc -O ${flags} -o names '${source('names.rs')}'`);
    expect((await record(['./names'], folder)).functions[0].name).toMatch(/^<?names::geometry::Grid>?::fold$/);
  });
}

for (const [kind, flags] of [
  ['with', '-Wl,--build-id'],
  ['without', '-Wl,--build-id=none'],
]) {
  testWith(['gcc'])(
    `a library ${kind} a build id keeps its names when it is replaced, and its program deleted`,
    async () => {
      const folder = libraryAndCaller(flags);
      impostor(folder, flags);
      const script = `./caller library 20000 & until grep -q libwork /proc/$!/maps; do :; done; sleep 0.5; mv other.so libwork.so; rm caller; wait`;
      const profile = await record(['sh', '-c', script], folder);
      expect(shareOf(profile, /^wrong/)).toBe(0);
      expect(shareOf(profile, /^(hidden|exported)$/)).toBeCloseTo(sourceShare(profile, 'libwork.so'), 0);
      expect(functionNamed(profile, /^exported$/).instructions.map(({ target }) => target)).toContain('hidden');
    },
  );
}

testWith(['gcc'])('a library that is overwritten right after a short run gives no wrong name', async () => {
  const folder = libraryAndCaller();
  impostor(folder);
  const profile = await record(['sh', '-c', './caller library 200; cat other.so > libwork.so'], folder);
  expect(sourceShare(profile, 'libwork.so')).toBeGreaterThan(0);
  expect(shareOf(profile, /^wrong/)).toBe(0);
});

testWith(['dotnet'])('a hot libcoreclr gets its share, listings, and the way to its symbols', async () => {
  const profile = await record(['dotnet', 'msbuild', '-version'], scratchFolder(), ['--all']);
  const unnamed = functionNamed(profile, /^libcoreclr\.so\+0x/);
  expect(unnamed.instructions.length).toBeGreaterThan(0);
  expect(profile.notes.join('\n')).toMatch(/dotnet-symbol --symbols .*libcoreclr\.so/);
});
