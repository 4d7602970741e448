import type { Ratio, Verdict } from '../../model/comparison.ts';

export interface Criteria {
  /** A change of less than this counts as `same`. */
  marginPercent: number;
  /** The slowdown that `--fail-if-slower` asks about. */
  gatePercent: number | null;
}

export const DEFAULT_MARGIN_PERCENT = 3;

export function verdictOf({ value, low, high }: Ratio, marginPercent: number): Verdict {
  if (low === null || high === null) return 'unsure';
  const margin = 1 + marginPercent / 100;
  if (low > 1 && value > margin) return 'slower';
  if (high < 1 && value < 1 / margin) return 'faster';
  return low >= 1 / margin && high <= margin ? 'same' : 'unsure';
}

/** Whether a slowdown of more than `percent` is established. */
export function isSlowerThan({ low }: Ratio, percent: number): boolean {
  return low !== null && low > 1 + percent / 100;
}

/** Whether more rounds would add nothing that was asked for. */
export function isSettled(ratio: Ratio, { marginPercent, gatePercent }: Criteria): boolean {
  if (verdictOf(ratio, marginPercent) === 'unsure') return false;
  if (gatePercent === null || isSlowerThan(ratio, gatePercent)) return true;
  // No number of rounds rules out a slowdown of 0% between equal sides, so the margin is the least that is ruled out.
  return ratio.high! <= 1 + Math.max(gatePercent, marginPercent) / 100;
}
