import { isArch } from '../../isa/facts.ts';
import type { Finding } from '../../model/finding.ts';
import type { Func, Profile } from '../../model/profile.ts';
import { examinedFunctions, HOT_FUNCTION_PERCENT } from '../regions.ts';
import { compilerOf } from './facts/conventions.ts';
import { isAllocatorName } from './facts/helpers.ts';
import { hotPathOf } from './facts/hot-path.ts';
import type { Rule, Subject } from './rule.ts';
import { allocation } from './rules/allocation.ts';
import { boundsCheck } from './rules/bounds-check.ts';
import { division } from './rules/division.ts';
import { guardedCall } from './rules/guarded-call.ts';
import { harnessOverhead } from './rules/harness-overhead.ts';
import { indirectCall } from './rules/indirect-call.ts';
import { locked } from './rules/locked.ts';
import { recompiled } from './rules/recompiled.ts';
import { runtimeHeavy } from './rules/runtime-heavy.ts';
import { scalarLoop } from './rules/scalar-loop.ts';
import { skid } from './rules/skid.ts';
import { spill } from './rules/spill.ts';
import { unoptimizedCode } from './rules/unoptimized-code.ts';
import { unrolled } from './rules/unrolled.ts';
import { vectorLoop } from './rules/vector-loop.ts';

/** Findings with the same share keep this order. */
export const RULES: readonly Rule[] = [
  harnessOverhead,
  unoptimizedCode,
  recompiled,
  runtimeHeavy,
  scalarLoop,
  vectorLoop,
  unrolled,
  boundsCheck,
  guardedCall,
  indirectCall,
  allocation,
  spill,
  division,
  locked,
  skid,
];

/** With fewer samples than this, which code is hot is a matter of chance. */
const LEAST_SAMPLES = 30;

/** In unoptimized code everything is spilled and checked, and the runtime's own code is not the user's to change. */
function isTunable({ role, optimized, samples, percents }: Func): boolean {
  const isHot = (percents[0] ?? 100) >= HOT_FUNCTION_PERCENT && (samples ?? LEAST_SAMPLES) >= LEAST_SAMPLES;
  return isHot && optimized !== false && (role === 'user' || role === 'library' || role === 'unknown');
}

function subjectsOf(profile: Profile): Subject[] {
  const { arch, functions } = profile;
  if (!isArch(arch)) return [];
  return examinedFunctions(profile)
    .filter((index) => isTunable(functions[index]!) && !isAllocatorName(functions[index]!.name))
    .map((index) => {
      const func = functions[index]!;
      const { instructions } = func.listing!;
      return { profile, index, func, arch, compiler: compilerOf(func), instructions, hotPath: hotPathOf(instructions) };
    });
}

/** By share of the run. Where that is unknown, by function in the file's order, and then by share of the function. */
function byImportance(a: Finding, b: Finding): number {
  if (a.percentOfTotal !== null || b.percentOfTotal !== null)
    return (b.percentOfTotal ?? -1) - (a.percentOfTotal ?? -1);
  return (a.function ?? 0) - (b.function ?? 0) || (b.percentOfFunction ?? 0) - (a.percentOfFunction ?? 0);
}

/** All findings, most important first. */
export function findingsOf(profile: Profile): Finding[] {
  if ((profile.events[0]?.samples ?? LEAST_SAMPLES) < LEAST_SAMPLES) return [];
  const subjects = subjectsOf(profile);
  return RULES.flatMap(({ kind, inProfile, inCode }) =>
    [...(inProfile?.(profile) ?? []), ...subjects.flatMap((subject) => inCode?.(subject) ?? [])].map(
      (observation): Finding => ({ kind, ...observation }),
    ),
  ).sort(byImportance);
}
