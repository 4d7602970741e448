import { isSampled } from '../analysis/selection.ts';
import { bothSides, SIDES, type Sides } from '../model/comparison.ts';
import type { Func, Profile } from '../model/profile.ts';
import { fingerprintOf } from './align/keys.ts';
import { bareName, isOnlyAPlace, stableName } from './names.ts';
import { groupBy, matchInStages } from './stages.ts';

/** The compilations of one method, hottest first. */
export type Method = Func[];

/** A compilation counts as one that ran, and not as warm-up, from this part of its method's samples. */
const MATERIAL_FRACTION = 0.1;
const LEAST_DECODED_PERCENT = 0.3;

export function percentOf(functions: readonly Func[]): number {
  return functions.reduce((sum, { percents }) => sum + (percents[0] ?? 0), 0);
}

/** A checkout in another folder holds the same files. */
function placeOf({ name, module }: Func): string {
  return `${name} ${module?.split(/[/\\]/).at(-1)}`;
}

/** Pairs methods by name, ever more loosely. A side that lacks the method has no compilations. */
export function matchMethods(profiles: Sides<Profile>): Sides<Method>[] {
  const methods = bothSides((side) => groupBy(profiles[side].functions.filter(isSampled), placeOf));
  const { pairs, unmatched } = matchInStages(methods, [
    ([func]) => placeOf(func!),
    ([func]) => func!.name,
    ([func]) => (isOnlyAPlace(func!.name) ? null : stableName(func!.name)),
    ([func]) => (isOnlyAPlace(func!.name) ? null : bareName(func!.name) || null),
  ]);
  return [
    ...pairs,
    ...SIDES.flatMap((side) => unmatched[side].map((method) => ({ base: [], new: [], [side]: method }))),
  ];
}

/** Pairs what ran with what ran, in the same tier where it can, and then the warm-up tiers with each other. */
export function matchCompilations(method: Sides<Method>, arch: Sides<string | null>): Sides<Func | null>[] {
  const material = new Set(
    SIDES.flatMap((side) => {
      const least = MATERIAL_FRACTION * percentOf(method[side]);
      return method[side].filter((func) => percentOf([func]) >= least);
    }),
  );
  const tierOf = ({ tier, osr }: Func): string => `${tier} ${osr}`;
  // Closures, lambdas and static functions can share one name, and are told apart by their code.
  const codes = new Map<Func, string>();
  for (const side of SIDES.some((it) => method[it].filter((func) => material.has(func)).length > 1) ? SIDES : []) {
    for (const func of method[side].filter((it) => percentOf([it]) >= LEAST_DECODED_PERCENT && it.listing)) {
      codes.set(func, `${tierOf(func)} ${fingerprintOf(arch[side], func.listing!.instructions)}`);
    }
  }
  const { pairs, unmatched } = matchInStages(method, [
    (func) => (material.has(func) && codes.get(func)) || null,
    (func) => (material.has(func) ? `${tierOf(func)} ${func.osrBci} ${func.size}` : null),
    (func) => (material.has(func) ? tierOf(func) : null),
    (func) => (material.has(func) ? '' : null),
    tierOf,
  ]);
  return [
    ...pairs,
    ...SIDES.flatMap((side) => unmatched[side].map((func) => ({ base: null, new: null, [side]: func }))),
  ];
}
