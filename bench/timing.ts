import type { JsonReport } from '../src/reports/json/types.ts';
import { type Figure, median } from './measure.ts';

/** One process's nanoseconds per operation, with the harness's own interval. */
export interface Timing {
  nsPerOp: number;
  low: number;
  high: number;
}

export function timingIn(json: string): Timing {
  return (JSON.parse(json) as JsonReport).profiles[0]!.timing as Timing;
}

function pooled(timings: readonly Timing[]): Timing {
  const middle = (field: keyof Timing): number => median(timings.map((timing) => timing[field]));
  return { nsPerOp: middle('nsPerOp'), low: middle('low'), high: middle('high') };
}

/** Whether the median intervals of profiled and unprofiled processes overlap. */
export function agreement(work: string, profiled: readonly Timing[], unprofiled: readonly Timing[]): Figure {
  const [ours, theirs] = [pooled(profiled), pooled(unprofiled)];
  const shown = ({ nsPerOp, low, high }: Timing): string =>
    `${Number(nsPerOp.toPrecision(4))} ± ${Number(((high - low) / 2).toPrecision(2))} ns/op`;
  return {
    work,
    ours: shown(ours),
    peer: `unprofiled: ${shown(theirs)}`,
    result: `${(100 * (ours.nsPerOp / theirs.nsPerOp - 1)).toFixed(1)}% apart`,
    target: 'intervals overlap',
    met: ours.low <= theirs.high && theirs.low <= ours.high,
  };
}
