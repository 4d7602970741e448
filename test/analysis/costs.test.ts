import { expect, test } from 'vitest';
import { inclusivePercents } from '../../src/analysis/inclusive.ts';
import { requireMatch, shownFunctions } from '../../src/analysis/selection.ts';
import { COUNTED_FUNCTIONS, sourceCostsOf } from '../../src/analysis/source-costs.ts';
import { drawnProfile, drawnStacks } from '../support/profiles.ts';

test('a method is summed over the functions that it was inlined into', () => {
  const profile = drawnProfile([
    { name: 'A.run', code: '10% push rbp\n30% inc eax ; M.pick:3 A.run:9\n20% ret ; A.run:10' },
    { name: 'B.run', code: '25% inc eax ; M.pick:3 B.run:5' },
    { name: 'M.pick', code: '15% inc eax ; M.pick:4' },
  ]);
  const { methods, lines } = sourceCostsOf(profile, null);
  expect(methods.map(({ method, percent, inlinedPercent }) => [method, percent, inlinedPercent])).toEqual([
    ['M.pick', 70, 55],
    ['A.run', 30, 0],
  ]);
  expect(lines.map(({ method, line, percent }) => `${method}:${line} ${percent}`)).toEqual([
    'M.pick:3 55',
    'A.run:10 20',
    'M.pick:4 15',
  ]);
});

test('machine code is counted by its scope ranges, without decoding', () => {
  const scope = (line) => [{ method: 'f', file: null, line, bci: null, text: null }];
  const code = {
    hits: { offsets: [0, 4, 7, 8], percents: [[1, 2, 3, 4]], nsPerOp: [10, 20, 30, 40] },
    scopes: [
      { start: 4, end: 8, scopes: scope(1) },
      { start: 8, end: 9, scopes: scope(2) },
    ],
  };
  const { methods, lines } = sourceCostsOf(drawnProfile([{ name: 'f', percent: 10, listing: { code } }]), null);
  expect(methods).toMatchObject([{ percent: 10, nsPerOp: 100 }]);
  expect(lines).toMatchObject([
    { line: 1, percent: 5, nsPerOp: 50 },
    { line: 2, percent: 4, nsPerOp: 40 },
  ]);
});

test('the share of the functions that are too cold to count is known', () => {
  const functions = Array.from({ length: COUNTED_FUNCTIONS + 50 }, () => ({ name: 'f', code: '0.4% ret ; f:1' }));
  const { methods, uncountedPercent } = sourceCostsOf(drawnProfile(functions), null);
  expect(methods[0].percent).toBeCloseTo(80);
  expect(uncountedPercent).toBeCloseTo(20);
});

test('a recursive function counts once toward its total', () => {
  const functions = [50, 30, 20].map((percent) => ({ name: 'f', percent }));
  const profile = drawnProfile(functions, { stacks: drawnStacks({ '2 0 1 0': 50, '2 0 1': 10, '2 1': 20, 2: 20 }) });
  expect([...inclusivePercents(profile)]).toEqual([60, 80, 100]);
});

test('--function takes a whole name, a method or a glob, and suggests the nearest for a typo', () => {
  const names = ['com.acme.Copy.copyN(int)', 'com.acme.Copy.fill(int)', 'std::sort'];
  const profile = drawnProfile(names.map((name) => ({ name, percent: 30 })));
  const chosen = (glob) => shownFunctions(profile, { function: glob, all: false });
  expect(['copyN', names[0], '*Copy.*', 'sort', 'copy'].map(chosen)).toEqual([[0], [0], [0, 1], [2], []]);
  expect(() => requireMatch([profile], { function: 'cpoyN' })).toThrow(/nearest are:\n {2}com.acme.Copy.copyN\(int\)$/);
});
