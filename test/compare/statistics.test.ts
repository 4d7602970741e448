import { describe, expect, test } from 'vitest';
import { minimumRounds, pairedRatio } from '../../src/compare/statistics/interval.ts';
import {
  DEFAULT_BUDGET_SECONDS,
  MAX_ROUNDS,
  orderOfRound,
  wantsAnotherRound,
} from '../../src/compare/statistics/schedule.ts';
import { DEFAULT_MARGIN_PERCENT, isSlowerThan, verdictOf } from '../../src/compare/statistics/verdict.ts';
import { seededRandom } from '../support/fuzz.ts';

const RUNS = 2000;
const DEFAULTS = { marginPercent: DEFAULT_MARGIN_PERCENT, gatePercent: null, budgetSeconds: DEFAULT_BUDGET_SECONDS };

const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

// A machine gives the factor by which its n-th process is off.
const noise = (spread) => (random) => () => Math.exp(spread * normal(random));
const drift = (perProcess) => () => (n) => 1 + perProcess * n;
const wander = (step) => (random) => {
  let level = 0;
  return () => {
    level += step * normal(random);
    return Math.exp(level);
  };
};
const outliers = (chance) => (random) => () => (random() < chance ? 1.2 + 2 * random() : 1);
const modes = (chance, factor) => (random) => () => (random() < chance ? factor : 1);
const goingFirst = (factor) => () => (n) => (n % 2 === 0 ? factor : 1);

/** Runs the schedule that `compare` runs, on simulated processes. */
function experiment(seed, effects, { slowdown = 1, cases = 1, secondsPerProcess = 0.5, ...options } = {}) {
  const random = seededRandom(Math.imul(seed + 1, 0x2545f491));
  const machine = effects.map((effect) => effect(random));
  const times = { base: [], new: [] };
  for (let rounds = 1, processes = 0; ; rounds++) {
    for (const side of orderOfRound(rounds - 1)) {
      times[side].push(machine.reduce((time, effect) => time * effect(processes), side === 'new' ? slowdown : 1));
      processes++;
    }
    const ratio = pairedRatio(times.base, times.new, cases);
    if (!wantsAnotherRound(ratio, rounds, processes * secondsPerProcess, { ...DEFAULTS, ...options })) {
      return { ratio, rounds, verdict: verdictOf(ratio, DEFAULT_MARGIN_PERCENT) };
    }
  }
}

function rate(effects, options, holds) {
  const count = Array.from({ length: RUNS }, (_, seed) => experiment(seed, effects, options)).filter(holds).length;
  if (process.env.SHOW_RATES) console.log(expect.getState().currentTestName, count / RUNS);
  return count / RUNS;
}

const callsAChange = ({ verdict }) => verdict === 'faster' || verdict === 'slower';

describe('identical sides are called faster or slower at most 5% of the time', () => {
  test.each([
    ['1% noise', [noise(0.01)]],
    ['20% noise', [noise(0.2)]],
    ['steady drift', [noise(0.01), drift(0.04)]],
    ['wandering drift', [noise(0.01), wander(0.08)]],
    ['a cost of going first', [noise(0.01), goingFirst(1.1)]],
    ['outliers', [noise(0.01), outliers(0.15)]],
    ['two even modes', [noise(0.01), modes(0.5, 1.3)]],
    ['two sharp modes', [noise(0.0001), modes(0.5, 2)]],
    ['a rare second mode', [noise(0.01), modes(0.2, 1.3)]],
    ['drift, outliers and two modes', [noise(0.01), drift(0.01), outliers(0.1), modes(0.5, 1.3)]],
  ])('with %s', (_, effects) => {
    expect(rate(effects, {}, callsAChange)).toBeLessThanOrEqual(0.05);
  });

  test.each([
    ['noise', [noise(0.2)]],
    ['two modes', [noise(0.01), modes(0.5, 1.3)]],
  ])('in any of ten cases, with %s', (_, effects) => {
    expect(rate(effects, { cases: 10 }, callsAChange)).toBeLessThanOrEqual(0.05 / 10);
  });
});

describe.each([0.5, 3])('at %d s a process, with a noise of 1 percent', (secondsPerProcess) => {
  test('identical sides are called same at least 90% of the time', () => {
    expect(rate([noise(0.01)], { secondsPerProcess }, ({ verdict }) => verdict === 'same')).toBeGreaterThan(0.9);
  });

  test('a 5% slowdown is called slower at least 90% of the time', () => {
    const options = { secondsPerProcess, slowdown: 1.05 };
    expect(rate([noise(0.01)], options, ({ verdict }) => verdict === 'slower')).toBeGreaterThan(0.9);
  });
});

test('a clear change takes four rounds', () => {
  expect(rate([noise(0.01)], { slowdown: 1.2 }, ({ rounds }) => rounds === 4)).toBeGreaterThan(0.95);
});

test('outliers do not hide a slowdown', () => {
  const options = { slowdown: 1.1, secondsPerProcess: 2 };
  expect(rate([noise(0.01), outliers(0.1)], options, ({ verdict }) => verdict === 'slower')).toBeGreaterThan(0.9);
});

test('the interval holds the true ratio when the experiment stops', () => {
  const covers = ({ ratio }) => ratio.low <= 1.1 && 1.1 <= ratio.high;
  expect(rate([noise(0.05)], { slowdown: 1.1 }, covers)).toBeGreaterThanOrEqual(0.95);
});

describe('the gate', () => {
  const fails = ({ ratio }) => isSlowerThan(ratio, 10);

  test('holds a slowdown at its limit to the error rate', () => {
    expect(rate([noise(0.02)], { slowdown: 1.1, gatePercent: 10 }, fails)).toBeLessThanOrEqual(0.05);
  });

  test('keeps the experiment going until a slowdown past its limit is established', () => {
    expect(rate([noise(0.02)], { slowdown: 1.15, gatePercent: 10 }, fails)).toBeGreaterThan(0.9);
  });
});

test('an unclear answer ends with the budget, but never before the first interval', () => {
  expect(experiment(1, [noise(0.3)], { secondsPerProcess: 5 })).toMatchObject({ rounds: 9, verdict: 'unsure' });
  expect(experiment(1, [noise(0.3)], { secondsPerProcess: 500 }).rounds).toBe(minimumRounds(1));
  expect(experiment(1, [noise(0.3)], { secondsPerProcess: 0 }).rounds).toBe(MAX_ROUNDS);
});

test('one process a side gives a ratio with no interval, and no verdict but unsure', () => {
  const ratio = pairedRatio([10], [30], 1);
  expect(ratio).toEqual({ value: expect.closeTo(3), low: null, high: null });
  expect(verdictOf(ratio, 3)).toBe('unsure');
});
