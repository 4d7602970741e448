import { bothSides, type Ratio, type Sides } from '../model/comparison.ts';
import type { Profile } from '../model/profile.ts';
import { median, pairedRatio } from './statistics/interval.ts';

export interface Times extends Sides<number[]> {
  /** They include the harness's overhead. */
  raw: boolean;
}

/** Below this part of the raw time, what is left after subtracting the overhead is mostly the error of doing so. */
const LEAST_NET_FRACTION = 0.25;

/** The ns/op of each process. A side of which any process has no timing gets none. */
export function timesOf(processes: Sides<readonly Profile[]>): Times {
  const timings = bothSides((side) => processes[side].map(({ benchmark }) => benchmark?.timing));
  const all = [...timings.base, ...timings.new];
  const raw =
    all.every((timing) => timing?.rawNsPerOp) &&
    all.some((timing) => timing!.nsPerOp < LEAST_NET_FRACTION * timing!.rawNsPerOp!);
  const times = bothSides((side) => {
    const values = timings[side].map((timing) => (raw ? timing!.rawNsPerOp : timing?.nsPerOp) ?? 0);
    return values.every((value) => value > 0) ? values : [];
  });
  return { ...times, raw };
}

/** Only processes that one experiment ran in turns give an interval: anything may have changed between other runs. */
export function ratioOf(processes: Sides<readonly Profile[]>, cases: number): Ratio | null {
  const times = timesOf(processes);
  const rounds = Math.min(times.base.length, times.new.length);
  if (rounds === 0) return null;
  if (tookTurns(processes)) return pairedRatio(times.base.slice(0, rounds), times.new.slice(0, rounds), cases);
  return { value: median(times.new) / median(times.base), low: null, high: null };
}

function tookTurns({ base, new: next }: Sides<readonly Profile[]>): boolean {
  return base[0]?.experiment !== undefined && base[0].experiment === next[0]?.experiment;
}
