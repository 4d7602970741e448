import type { Ratio } from '../../model/comparison.ts';

/** The chance that any interval of a comparison, at any round, misses the true ratio. */
const ERROR_RATE = 0.05;

/**
 * The inverse variance of the prior on the effect, in standard deviations. Any value is valid; a small one decides
 * large effects in few rounds, at the price of slightly wider intervals later.
 */
const PRIOR_PRECISION = 1 / 8;

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/**
 * The rounds before the first interval. Where a JIT picks one of two speeds at random, a round puts the sides in a
 * given pair of opposite modes up to a quarter of the time, and a run of such rounds looks like a clean difference.
 * This many make that run rarer than half the error rate.
 */
export function minimumRounds(cases: number): number {
  return Math.ceil(Math.log((4 * cases) / ERROR_RATE) / Math.log(4));
}

/**
 * The half-width, in standard errors, of the confidence sequence for a normal mean of unknown variance that comes from
 * a scale-invariant mixture martingale. Unlike Student's interval, it holds at all sample sizes at once.
 */
function criticalValue(count: number, errorRate: number): number {
  const weight = count + PRIOR_PRECISION;
  const root = ((errorRate ** 2 * PRIOR_PRECISION) / weight) ** (1 / count);
  return Math.sqrt(((count - 1) * weight * (1 - root)) / Math.max(0, root * weight - PRIOR_PRECISION));
}

/** The ratio of two sides' times, of which the i-th were measured back to back, in a comparison of `cases` cases. */
export function pairedRatio(base: readonly number[], next: readonly number[], cases: number): Ratio {
  const logs = base.map((time, round) => Math.log(next[round]! / time)).sort((a, b) => a - b);
  // Up to a quarter is trimmed from each end, once at least five rounds remain.
  const trimmed = Math.max(0, Math.floor((logs.length - 3) / 4));
  const kept = logs.slice(trimmed, logs.length - trimmed);
  const centre = sum(kept) / kept.length;
  const critical = criticalValue(kept.length, ERROR_RATE / cases);
  if (logs.length < minimumRounds(cases) || !Number.isFinite(critical)) {
    return { value: Math.exp(centre), low: null, high: null };
  }
  // A trimmed mean's error comes from the winsorized spread, in which trimmed values count as the nearest kept one.
  const winsorized = logs.map((log) => Math.min(Math.max(log, kept[0]!), kept.at(-1)!));
  const mean = sum(winsorized) / logs.length;
  const error = Math.sqrt(sum(winsorized.map((log) => (log - mean) ** 2)) / (kept.length * (kept.length - 1)));
  return {
    value: Math.exp(centre),
    low: Math.exp(centre - critical * error),
    high: Math.exp(centre + critical * error),
  };
}
