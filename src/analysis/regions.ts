import type { Instruction } from '../model/instruction.ts';
import type { Func, Profile } from '../model/profile.ts';
import { controlFlowOf, rowsBetween } from './control-flow.ts';
import { type Cost, costOf, localPercents } from './cost.ts';
import type { Loop } from './loops.ts';

/** Instruction indices; `last` is included. */
export interface Span {
  first: number;
  last: number;
}

/** A hot stretch of one function. It never cuts a hot loop in two. */
export interface Region extends Span, Cost {
  function: number;
}

/** The least percentage of the profile for which a function's code is looked at unasked. */
export const HOT_FUNCTION_PERCENT = 1;
/** In a flat profile no function has that much, and these many still are. */
const ALWAYS_EXAMINED = 3;

// Percentages of a function's samples.
const COVERED = 97;
const LEAST_BLOCK = 0.2;
const LEAST_OUTER_LOOP = 5;
const LEAST_REGION = 2;
/** Hot code with no more than this many instructions between is one region. */
const BRIDGED_ROWS = 12;

/** The functions whose code a report examines unasked, as indices. Decodes nothing. */
export function examinedFunctions(profile: Profile): number[] {
  const imported = profile.origin === 'perf annotate' || profile.origin === 'perfasm';
  const chosen: number[] = [];
  profile.functions.forEach((func, index) => {
    const percent = func.percents[0] ?? null;
    const warmest = chosen.length < ALWAYS_EXAMINED && percent !== 0;
    if ((imported || percent === null || percent >= HOT_FUNCTION_PERCENT || warmest) && func.listing)
      chosen.push(index);
  });
  return chosen;
}

/**
 * Hottest first; by function in file order where shares are unknown. With a `limit`, functions that cannot reach the
 * list are not decoded.
 */
export function hotRegionsOf(profile: Profile, functions = examinedFunctions(profile), limit = Infinity): Region[] {
  const regions: Region[] = [];
  for (const index of functions) {
    const toBeat = regions[limit - 1];
    if (toBeat && (profile.functions[index]!.percents[0] ?? 0) <= (toBeat.ofTotal ?? 0)) break;
    regions.push(...regionsOfFunction(profile, index));
    if (limit < Infinity) regions.sort(byShare);
  }
  return regions.sort(byShare).slice(0, limit);
}

function byShare(a: Region, b: Region): number {
  return (b.ofTotal ?? 0) - (a.ofTotal ?? 0);
}

function regionsOfFunction(profile: Profile, index: number): Region[] {
  const func: Func = profile.functions[index]!;
  const instructions = func.listing?.instructions ?? [];
  const regionOf = (span: Span): Region => ({ function: index, ...span, ...costOf(instructions, rowsBetween(span)) });
  // A perfasm file has already cut its regions out, and its totals count samples on rows that it did not print.
  const printed = func.partial
    ? profile.printedRegions.filter((region) => region.function === index && region.rows)
    : [];
  if (printed.length > 0) return printed.map(({ rows, percent }) => ({ ...regionOf(rows!), ofTotal: percent }));
  return hotSpansOf(instructions).map(regionOf);
}

/** The hot stretches of one listing, hottest first. */
export function hotSpansOf(instructions: readonly Instruction[]): Span[] {
  const { blocks, loopOf } = controlFlowOf(instructions);
  const before = [0];
  for (const percent of localPercents(instructions)) before.push(before.at(-1)! + percent);
  const percentOf = ({ first, last }: Span): number => before[last + 1]! - before[first]!;

  const ownPercents = new Map<Loop | null, number>();
  blocks.forEach((block, index) => {
    ownPercents.set(loopOf[index]!, (ownPercents.get(loopOf[index]!) ?? 0) + percentOf(block));
  });

  const seeds: Span[] = [];
  let covered = 0;
  for (const index of [...blocks.keys()].sort((a, b) => percentOf(blocks[b]!) - percentOf(blocks[a]!))) {
    const percent = percentOf(blocks[index]!);
    if (percent === 0 || covered >= COVERED || (percent < LEAST_BLOCK && covered > 50)) break;
    covered += percent;
    const loop = loopOf[index];
    // An outer loop that only repeats a hot inner one would bury it in set-up code.
    const whole = loop && (loop.children.length === 0 || ownPercents.get(loop)! >= LEAST_OUTER_LOOP);
    seeds.push(whole ? loop : blocks[index]!);
  }
  return merge(seeds)
    .sort((a, b) => percentOf(b) - percentOf(a))
    .filter((span, rank) => rank === 0 || percentOf(span) >= LEAST_REGION);
}

function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const { first, last } of spans.sort((a, b) => a.first - b.first)) {
    const previous = merged.at(-1);
    if (previous && first - previous.last - 1 <= BRIDGED_ROWS) previous.last = Math.max(previous.last, last);
    else merged.push({ first, last });
  }
  return merged;
}
