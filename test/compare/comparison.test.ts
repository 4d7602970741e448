import { describe, expect, test } from 'vitest';
import { drawnProfile } from '../support/profiles.ts';
import { CHECKED_LOOP, compared, PLAIN_LOOP, pairOf, processes, sumProfile } from './pairs.ts';

const fates = ({ functions }) => Object.fromEntries(functions.map(({ name, presence }) => [name, presence]));

describe('the verdict', () => {
  const base = [10, 10.1, 9.9, 10.05, 10];
  const slower = [15, 15.1, 15.05, 14.9, 15];

  test('needs more than one process a side, however large the ratio', () => {
    const pair = pairOf(sumProfile(PLAIN_LOOP, { nsPerOp: 10 }), sumProfile(PLAIN_LOOP, { nsPerOp: 30 }));
    expect(pair).toMatchObject({ verdict: 'unsure', ratio: { value: 3, low: null, high: null }, unit: 'ns' });
  });

  test('comes from processes that ran in turns', () => {
    const { verdict, ratio } = pairOf(processes(PLAIN_LOOP, base), processes(PLAIN_LOOP, slower));
    expect(verdict).toBe('slower');
    expect(ratio.low).toBeLessThan(1.5);
    expect(ratio.high).toBeGreaterThan(1.5);
  });

  test('is unsure between two experiments, since the machine may have changed', () => {
    const pair = pairOf(processes(PLAIN_LOOP, base), processes(PLAIN_LOOP, slower, { experiment: 'another' }));
    expect(pair).toMatchObject({ verdict: 'unsure', ratio: { value: 1.5, low: null } });
  });

  test('is absent without timing, and costs are then shares', () => {
    expect(pairOf(sumProfile(PLAIN_LOOP), sumProfile(PLAIN_LOOP))).toMatchObject({ verdict: null, unit: 'percent' });
  });
});

test('cases are paired by name, whatever their order and class', () => {
  const cases = (...names) => names.map((name) => sumProfile(PLAIN_LOOP, { name, nsPerOp: 5 }));
  const { pairs } = compared(cases('Old.A', 'Old.B', 'Old.Gone'), cases('New.B', 'New.Fresh', 'New.A'));
  expect(pairs.map((pair) => [pair.base?.profile.name, pair.new?.profile.name])).toEqual([
    ['Old.B', 'New.B'],
    [undefined, 'New.Fresh'],
    ['Old.A', 'New.A'],
    ['Old.Gone', undefined],
  ]);
});

describe('functions', () => {
  test('are paired across processes, tiers, compile ids and generated names', () => {
    const profile = (number, tier) =>
      drawnProfile([
        { name: 'A.Sum()', percent: 80, tier, pid: number, compileId: 100 * number },
        { name: `Runnable_${number}.Loop(long)`, percent: 20 },
      ]);
    expect(Object.values(fates(pairOf(profile(1, 'tier 0'), profile(2, 'tier 1'))))).toEqual(['both', 'both']);
  });

  test('of one name are told apart by their code', () => {
    const closures = (first, second) =>
      drawnProfile([
        { name: 'step', code: `${first}% add ecx, 1\nret` },
        { name: 'step', code: `${second}% add ecx, 2\nret` },
      ]);
    const { functions } = pairOf(closures(51, 49), closures(49, 51));
    expect(functions.flatMap(({ rows }) => rows.map(({ change }) => change))).toEqual(Array(4).fill('same'));
  });

  test('with no symbol are paired only at the same place', () => {
    const unnamed = (name) => drawnProfile([{ name, percent: 100, role: 'runtime' }]);
    const pair = pairOf(unnamed('libjvm.so+0x34ded0'), unnamed('libjvm.so+0x430a50'));
    expect(Object.values(fates(pair)).sort()).toEqual(['appeared', 'vanished']);
  });

  test('appear and vanish, in the order of the time gained or lost', () => {
    const profile = (shares, nsPerOp) =>
      drawnProfile(
        Object.entries(shares).map(([name, percent]) => ({ name, percent })),
        { nsPerOp },
      );
    const pair = pairOf(profile({ kept: 90, old: 10 }, 100), profile({ kept: 45, fresh: 55 }, 200));
    expect(pair.functions.map(({ name, presence, cost }) => [name, presence, cost.delta, cost.significant])).toEqual([
      ['fresh', 'appeared', 110, true],
      ['old', 'vanished', -10, true],
      ['kept', 'both', 0, false],
    ]);
  });

  test('that an imported file does not list are not said to have vanished', () => {
    const base = drawnProfile([
      { name: 'a', percent: 90 },
      { name: 'b', percent: 10 },
    ]);
    const pair = pairOf(base, drawnProfile([{ name: 'a', percent: 90 }], { origin: 'perfasm' }));
    expect(pair.functions[1]).toMatchObject({ name: 'b', presence: 'unlisted', cost: { delta: null } });
  });

  test.each([
    ['architectures', { arch: 'arm64' }, 'x64 and arm64'],
    ['runtimes', { runtime: 'Node 22' }, '.NET and Node'],
  ])('are all that is compared between two %s', (_, other, words) => {
    const base = sumProfile('100% ret', { runtime: '.NET 10' });
    const pair = pairOf(base, sumProfile('100% ret', { runtime: '.NET 10', ...other }));
    expect(pair.functions).toMatchObject([{ presence: 'both', rows: [] }]);
    expect(pair.notes[0]).toContain(words);
  });
});

test('a row stands out only beyond the sampling noise', () => {
  const shifted = (percent) => PLAIN_LOOP.replace('80%', `${80 - percent}%`).replace('10%', `${10 + percent}%`);
  const standingOut = (code) =>
    pairOf(sumProfile(PLAIN_LOOP), sumProfile(code)).functions[0].rows.filter(({ cost }) => cost.significant);
  expect(standingOut(shifted(0.8))).toEqual([]);
  expect(standingOut(shifted(5)).map(({ cost }) => cost.delta)).toEqual([-5, 5]);
});

test('a loop has the cost of its rows on both sides', () => {
  const [{ loops }] = pairOf(
    sumProfile(PLAIN_LOOP, { nsPerOp: 10 }),
    sumProfile(CHECKED_LOOP, { nsPerOp: 16 }),
  ).functions;
  expect(loops).toMatchObject([
    { base: { instructions: 5 }, new: { instructions: 7 }, cost: { delta: expect.closeTo(6), significant: true } },
  ]);
});

test('processes that compiled a function differently are told apart, and the commonest code is shown', () => {
  const next = [...processes(CHECKED_LOOP, [20]), ...processes(PLAIN_LOOP, [10, 10.2, 10.1])];
  const pair = pairOf(processes(PLAIN_LOOP, [10, 10, 10, 10]), next);
  expect(pair.base.divergences).toEqual([]);
  expect(pair.new.divergences[0].versions).toMatchObject([
    { processes: 3, nsPerOp: 10.1, shown: true },
    { processes: 1, nsPerOp: 20, shown: false },
  ]);
  expect(new Set(pair.functions[0].rows.map(({ change }) => change))).toEqual(new Set(['same']));
});
