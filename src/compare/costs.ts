import { bothSides, type Cost, type CostUnit, SIDES, type Side, type Sides } from '../model/comparison.ts';
import type { Instruction } from '../model/instruction.ts';
import type { Func } from '../model/profile.ts';
import { median } from './statistics/interval.ts';

/** A listing has many rows, so a difference must stand out by more than the usual two standard errors. */
const STANDARD_ERRORS = 3;
/** A difference of less than this part of the whole is not worth the reader's eye, however certain it is. */
const LEAST_FRACTION = 0.005;
/** The spread between processes that is assumed where there are too few to tell. */
const USUAL_SPREAD = 0.02;
/** Turns a median absolute deviation into the standard error of a median of one: 1.4826 × 1.2533. */
const MEDIAN_ERROR = 1.858;

/** What one side's costs are parts of. */
export interface Whole {
  total: number;
  samples: number | null;
  /** The relative standard error of `total`. */
  error: number;
}

export function unitOf(sides: Sides<Side>): CostUnit {
  const both = (known: (func: Func) => boolean): boolean =>
    SIDES.every((side) => sides[side].profile.functions.some(known));
  if (both(({ nsPerOp }) => nsPerOp !== null)) return 'ns';
  return both(({ percents }) => typeof percents[0] === 'number') ? 'percent' : 'local-percent';
}

export function wholeOf({ profile, times, nsPerOp }: Side, unit: CostUnit): Whole {
  const samples = profile.events[0]?.samples ?? null;
  if (unit !== 'ns') return { total: 100, samples, error: 0 };
  const total = profile.functions.reduce((sum, func) => sum + (func.nsPerOp ?? 0), 0);
  const spread = times.length < 3 ? null : median(times.map((time) => Math.abs(time / nsPerOp! - 1)));
  return { total, samples, error: spread === null ? USUAL_SPREAD : (MEDIAN_ERROR * spread) / Math.sqrt(times.length) };
}

/** For shares of one function. Where its samples are not given, its smallest share stands for at least one. */
export function localWholeOf(func: Func | null): Whole {
  const shares = func?.listing?.instructions.map((row) => instructionCost(row, 'local-percent') || 100) ?? [];
  return { total: 100, samples: func?.samples ?? 100 / shares.reduce((a, b) => Math.min(a, b), 100), error: 0 };
}

export function functionCost(func: Func, unit: CostUnit): number | null {
  return unit === 'local-percent' ? null : unit === 'ns' ? func.nsPerOp : (func.percents[0] ?? null);
}

export function instructionCost({ nsPerOp, shares }: Instruction, unit: CostUnit): number | null {
  return (unit === 'ns' ? nsPerOp : unit === 'percent' ? shares[0]?.ofTotal : shares[0]?.ofFunction) ?? null;
}

/** Each side's value is undefined where it is known to have no such code, and null where it does not say. */
export function compareCosts(values: Sides<number | null | undefined>, wholes: Sides<Whole>): Cost {
  const shown = bothSides((side) => values[side] ?? null);
  if (values.base === null || values.new === null) return { ...shown, delta: null, significant: false };
  const [base, next] = [values.base ?? 0, values.new ?? 0];
  const noise = STANDARD_ERRORS * Math.sqrt(varianceOf(base, wholes.base) + varianceOf(next, wholes.new));
  const least = LEAST_FRACTION * Math.max(wholes.base.total, wholes.new.total);
  return { ...shown, delta: next - base, significant: Math.abs(next - base) > Math.max(noise, least) };
}

function varianceOf(cost: number, { total, samples, error }: Whole): number {
  if (!samples) return Number.POSITIVE_INFINITY;
  // No samples at all is as uncertain as one.
  const binomial = Math.max(cost * (total - cost), total ** 2 / samples) / samples;
  return binomial + (cost * error) ** 2;
}
