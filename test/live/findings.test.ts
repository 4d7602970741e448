// Real programs give the findings that their code calls for, and not those of their near misses.
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hotasmJson, repository } from '../support/cli.ts';
import { compiledC, madeOnce } from '../support/programs.ts';
import { testWith } from '../support/toolchains.ts';
import { dotnetTest, jmhClasspath, jmhTest, profilesOf } from './run/support.ts';

const sources = join(repository, 'test/live/programs/findings');

function builtWith(program, ...args) {
  return madeOnce(`findings-${program}`, (cwd) => {
    cpSync(sources, cwd, { recursive: true });
    execFileSync(program, args, { cwd });
  });
}

async function recorded(...command) {
  return (await hotasmJson(['record', '--', ...command])).profiles[0];
}

/** The kinds of finding in the code of the functions with this name, sorted. Skid depends on the CPU. */
function kindsIn({ findings, functions }, name, ignored = []) {
  const isNamed = (func) => func.name.replace(/\(.*/, '') === name;
  expect(
    functions.some((func) => isNamed(func) && func.percent >= 1),
    `${name} is hot`,
  ).toBe(true);
  const own = findings.filter((finding) => finding.instructions.length > 0 && isNamed(functions[finding.function]));
  const kinds = new Set(own.map(({ kind }) => kind).filter((kind) => !['skid', ...ignored].includes(kind)));
  return [...kinds].sort().join(' ');
}

function expectKinds(profile, expected, ignored = []) {
  expect(Object.fromEntries(Object.keys(expected).map((name) => [name, kindsIn(profile, name, ignored)]))).toEqual(
    expected,
  );
}

function dataOf({ findings }, kind) {
  return findings.filter((finding) => finding.kind === kind).map(({ data }) => data);
}

testWith(['gcc'])('C', async () => {
  const profile = await recorded(compiledC('findings/kernels.c'));
  expectKinds(profile, {
    scalar: 'scalar-loop',
    vector: 'vector-loop',
    unrolled: 'scalar-loop unrolled',
    checked: 'bounds-check scalar-loop',
    filtered: 'scalar-loop',
    divide: 'division',
    divide_by_constant: '',
    atomic: 'locked',
    chase: '',
    indirect: 'indirect-call',
    spill: 'spill',
  });
  expect(dataOf(profile, 'unrolled')).toEqual([{ factor: 4 }]);
  expect(dataOf(profile, 'allocation')).not.toEqual([]);
});

test('JavaScript', async () => {
  const profile = await recorded(process.execPath, join(sources, 'kernels.mjs'));
  const expected = {
    gather: 'bounds-check scalar-loop',
    divide: 'division',
    compute: '',
    allocate: 'allocation bounds-check',
    indirect: 'bounds-check indirect-call',
  };
  // Newer versions of V8 unroll small loops.
  expectKinds(profile, expected, ['unrolled']);
});

dotnetTest('C#', async () => {
  const folder = builtWith('dotnet', 'build', '-c', 'Release', '-o', 'out', '--disable-build-servers');
  const profile = await recorded('dotnet', join(folder, 'out/Kernels.dll'));
  expectKinds(profile, {
    'Kernels.Sum': 'scalar-loop',
    'Kernels.Vector': 'vector-loop',
    'Kernels.Gather': 'bounds-check scalar-loop',
    'Kernels.Guarded': 'guarded-call scalar-loop',
    'Kernels.Direct': '',
    'Kernels.Atomic': 'locked',
    'Kernels.Unoptimized': '',
  });
  expect(dataOf(profile, 'indirect-call')).not.toEqual([]);
  expect(dataOf(profile, 'allocation')).not.toEqual([]);
  expect(dataOf(profile, 'unoptimized-code')).toHaveLength(1);
});

testWith(['java', 'javac'])('Java', async () => {
  const flags = ['quiet', 'dontinline,Kernels::*'].map((order) => `-XX:CompileCommand=${order}`);
  // In a large heap, the kernel's page faults can take nearly all of the time of allocating. In a small one, G1's
  // write barrier runs a locked instruction.
  const heap = ['-Xmx32m', '-XX:+UseSerialGC'];
  const profile = await recorded('java', ...heap, ...flags, '-cp', builtWith('javac', 'Kernels.java'), 'Kernels');
  const expected = {
    'Kernels.hash': 'scalar-loop',
    'Kernels.vector': 'vector-loop',
    'Kernels.gather': 'bounds-check scalar-loop',
    'Kernels.atomic': 'locked',
    'Kernels.divide': 'division',
  };
  expectKinds(profile, expected, ['unrolled']);
  expect(kindsIn(profile, 'Kernels.hash')).toContain('unrolled');
  expect(kindsIn(profile, 'Kernels.allocate', ['bounds-check', 'unrolled'])).toBe('allocation');
  expect(dataOf(profile, 'indirect-call')).not.toEqual([]);
});

/** The kinds of finding of an example's one case, and its profile. */
async function example(file, filter, ...options) {
  const [profile] = await profilesOf([join(repository, 'examples', file), '--filter', filter, ...options]);
  return { profile, kinds: profile.findings.map(({ kind }) => kind) };
}

test('the JavaScript example', async () => {
  const { profile } = await example('sum.ts', 'withBranch');
  expectKinds(profile, { withBranch: 'bounds-check scalar-loop' }, ['unrolled']);
  expect(profile.findings.find(({ kind }) => kind === 'scalar-loop').message).toMatch(/branch on each element/);
});

for (const [file, filter, wanted, unwanted] of [
  ['Copy.cs', '*Loop*', 'scalar-loop', 'bounds-check'],
  ['Search.cs', '*10000*', 'vector-loop', 'scalar-loop'],
  ['Interface.cs', '*', 'guarded-call', 'indirect-call'],
  ['EnumName.cs', '*', 'allocation', 'unrolled'],
])
  dotnetTest(`the example ${file} gives ${wanted} and no ${unwanted}`, async () => {
    const { kinds } = await example(file, filter);
    expect(kinds).toContain(wanted);
    expect(kinds).not.toContain(unwanted);
  });

jmhTest('the JMH example', async () => {
  const { kinds } = await example('Max.java', '*withBranch*', '--classpath', jmhClasspath);
  expect(kinds).toEqual(expect.arrayContaining(['scalar-loop', 'unrolled']));
  expect(kinds).not.toContain('vector-loop');
});
