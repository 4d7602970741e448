import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hotasm, hotasmJson, repository, scratchFolder } from '../support/cli.ts';
import { compiledC, madeOnce } from '../support/programs.ts';
import { testWith } from '../support/toolchains.ts';

const sources = join(repository, 'test/live/programs/compare');

function built(name, program, args) {
  return madeOnce(`compare-${name}`, (cwd) => {
    cpSync(sources, cwd, { recursive: true });
    execFileSync(program, args, { cwd });
  });
}

function bounds(constant) {
  const args = ['build', '-c', 'Release', '-o', 'out', '--disable-build-servers', `-p:DefineConstants=${constant}`];
  return ['dotnet', join(built(constant, 'dotnet', args), 'out/Bounds.dll')];
}

function add(rounds, ...flags) {
  const orders = ['quiet', 'dontinline,Add::add'].map((order) => `-XX:CompileCommand=${order}`);
  // Waiting for each compilation gives C2 the same profile each time, however busy the machine is.
  return ['java', '-Xbatch', ...orders, ...flags, '-cp', built('java', 'javac', ['Add.java']), 'Add', `${rounds}`];
}

/** Records both commands, and returns their diff with its costliest function of that name. */
async function diffOf(base, next, name) {
  const cwd = scratchFolder();
  for (const [file, command] of Object.entries({ base, next })) {
    const { code, stderr } = await hotasm(['record', '--save', file, '--', ...command], { cwd });
    expect(code, stderr).toBe(0);
  }
  const [pair] = (await hotasmJson(['diff', 'base', 'next'], { cwd })).pairs;
  const [func] = pair.functions.filter((it) => it.new?.includes(name)).sort((a, b) => b.cost.new - a.cost.new);
  const edits = func.rows.filter(({ change }) => ['added', 'removed', 'changed'].includes(change));
  return { pair, func, edits };
}

async function expectSameCode(command, name) {
  const { func } = await diffOf(command, command, name);
  expect(func.rows.length).toBeGreaterThan(10);
  expect(func.rows.filter(({ change }) => change !== 'same')).toEqual([]);
}

testWith(['gcc'])('two runs of a C program show no changed rows', () =>
  expectSameCode([compiledC('split/split.c'), '5000'], 'heavy'),
);

test('two runs on Node show no changed rows', () =>
  expectSameCode([process.execPath, '--no-concurrent-recompilation', join(sources, 'scale.mjs')], 'scale'));

testWith(['dotnet'])('two runs on .NET show no changed rows', () => expectSameCode(bounds('CHECKED'), 'Bounds.Sum'));

testWith(['javac'])('two runs on the JVM show no changed rows', () => expectSameCode(add(2e6), 'Add.add'));

testWith(['dotnet'])('a C# bounds check shows as its compare and branch, and little else', async () => {
  const { pair, func, edits } = await diffOf(bounds('PLAIN'), bounds('CHECKED'), 'Bounds.Sum');
  expect(pair.findings.map(({ kind }) => kind)).toEqual(['bounds-check-added']);
  const check = pair.findings[0].instructions.map((row) => func.rows[row]);
  expect(check).toMatchObject([
    { change: 'added', new: { operation: 'cmp' } },
    { change: 'added', new: { flow: 'branch' } },
  ]);
  // The rest is the load of the length, the call that throws, and another way to form the element's address.
  expect(edits.length).toBeLessThanOrEqual(9);
});

testWith(['javac'])('without SuperWord, a scalar loop replaces the vector loop', async () => {
  const { pair, func } = await diffOf(add(2e6), add(5e5, '-XX:-UseSuperWord'), 'Add.add');
  expect(pair.findings[0]).toMatchObject({ kind: 'vectors-narrower', data: { newBytes: 0 } });
  const loop = pair.findings[0].instructions.map((row) => func.rows[row]);
  const vectors = loop.filter((row) => row.base?.vectorBytes);
  expect(vectors.length).toBeGreaterThanOrEqual(3);
  expect(vectors.filter(({ change }) => change !== 'removed')).toEqual([]);
  expect(loop.filter((row) => row.new?.vectorBytes)).toEqual([]);
  expect(loop.filter(({ change }) => change === 'added').length).toBeGreaterThanOrEqual(2);
});
