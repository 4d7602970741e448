import { bothSides, type Cost, type CostUnit, type Side, type Sides } from '../model/comparison.ts';
import type { Instruction } from '../model/instruction.ts';
import type { Func, Profile } from '../model/profile.ts';
import { percentOf } from './functions.ts';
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
  /** Turns a share into the pair's unit, for an imported report whose code has no times of its own. */
  perPercent?: number;
}

/** With less of its samples in compiled Java code, too many may belong to threads that the score does not time. */
const LEAST_JAVA_PERCENT = 90;

/** Whether a perfasm report's shares can stand for parts of its score. */
export function sharesOutScore({ origin, benchmark, events, functions }: Profile): boolean {
  if (origin !== 'perfasm' || !benchmark?.timing || !/cycles|clock/.test(events[0]?.name ?? '')) return false;
  const java = functions.filter(({ role }) => role === 'user' || role === 'harness');
  return percentOf(java) >= LEAST_JAVA_PERCENT;
}

export function unitOf(sides: Sides<Side>): CostUnit {
  const isTimed = ({ profile }: Side): boolean =>
    sharesOutScore(profile) || profile.functions.some(({ nsPerOp }) => nsPerOp !== null);
  if (isTimed(sides.base) && isTimed(sides.new)) return 'ns';
  const hasShares = ({ profile }: Side): boolean => profile.functions.every(({ percents }) => percents[0] !== null);
  return hasShares(sides.base) && hasShares(sides.new) ? 'percent' : 'local-percent';
}

export function wholeOf({ profile, times, nsPerOp }: Side, unit: CostUnit): Whole {
  const samples = profile.events[0]?.samples ?? null;
  if (unit !== 'ns') return { total: 100, samples, error: 0 };
  if (sharesOutScore(profile)) {
    const score = profile.benchmark!.timing!.nsPerOp;
    return { total: score, samples, error: USUAL_SPREAD, perPercent: score / 100 };
  }
  const total = profile.functions.reduce((sum, func) => sum + (func.nsPerOp ?? 0), 0);
  const spread = times.length < 3 ? null : median(times.map((time) => Math.abs(time / nsPerOp! - 1)));
  return { total, samples, error: spread === null ? USUAL_SPREAD : (MEDIAN_ERROR * spread) / Math.sqrt(times.length) };
}

/** For shares of one function. Where its samples are not given, its smallest share stands for at least one. */
export function localWholeOf(func: Func | null): Whole {
  const shares = func?.listing?.instructions.map((row) => row.shares[0]?.ofFunction || 100) ?? [];
  return { total: 100, samples: func?.samples ?? 100 / shares.reduce((a, b) => Math.min(a, b), 100), error: 0 };
}

export function functionCost(func: Func, unit: CostUnit, { perPercent }: Whole): number | null {
  if (perPercent) return scaled(func.percents[0], perPercent);
  return unit === 'local-percent' ? null : unit === 'ns' ? func.nsPerOp : (func.percents[0] ?? null);
}

export function instructionCost(
  { nsPerOp, shares }: Instruction,
  unit: CostUnit,
  { perPercent }: Whole,
): number | null {
  if (perPercent) return scaled(shares[0]?.ofTotal, perPercent);
  return (unit === 'ns' ? nsPerOp : unit === 'percent' ? shares[0]?.ofTotal : shares[0]?.ofFunction) ?? null;
}

function scaled(percent: number | null | undefined, perPercent: number): number | null {
  return typeof percent === 'number' ? percent * perPercent : null;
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
