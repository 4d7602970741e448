import type { Func } from '../../../model/profile.ts';
import { atFunctions, type Observation, type Rule } from '../rule.ts';

const LEAST_PERCENT = 5;
/** The fraction of a method's time that its other compilations must have. */
const LEAST_ELSEWHERE = 0.1;
/** Outside a benchmark, moving up the tiers is what should happen, and so is one entry in the middle of a loop. */
const LEAST_REPEATS = 3;

/** Readable names are shared by closures and generic instantiations; symbols differ only in the tier's mark. */
function methodKey({ pid, symbol }: Func): string {
  return `${pid} ${symbol.replace(/^(\w+:)[~^+*]?'?|\[[\w-]+\]$|-(liftoff|turbofan)$/g, '')}`;
}

export const recompiled: Rule = {
  kind: 'recompiled',
  inProfile({ functions, benchmark, origin }): Observation[] {
    const methods = new Map<string, number[]>();
    functions.forEach((func, index) => {
      if (func.role !== 'user' || func.tier === null || func.tier === 'interpreter' || !func.percents[0]) return;
      if (!benchmark && (!func.optimized || func.osr || func.tier === 'ReadyToRun')) return;
      const key = methodKey(func) + (benchmark ? '' : func.tier);
      if (!methods.get(key)?.push(index)) methods.set(key, [index]);
    });
    return [...methods.values()].flatMap((versions) => {
      const percents = versions.map((index) => functions[index]!.percents[0]!);
      const percent = percents.reduce((sum, part) => sum + part, 0);
      const tiers = new Set(versions.map((index) => functions[index]!.tier! + (functions[index]!.osr ? ' OSR' : '')));
      // perfasm prints no parameter types, so two compilations at one tier may be overloads.
      const count = origin === 'perfasm' ? tiers.size : versions.length;
      if (count < (benchmark ? 2 : LEAST_REPEATS) || percent < LEAST_PERCENT) return [];
      if (1 - percents[0]! / percent < LEAST_ELSEWHERE) return [];
      const names = [...tiers].join(', ').replaceAll('OSR OSR', 'OSR');
      const message = benchmark
        ? `It ran as ${count} compilations (${names}) while it was measured, so the time mixes them; warm up for longer.`
        : `It was optimized ${count} times (${names}), so each listing has only part of its time; look for deoptimizations.`;
      return atFunctions(versions[0]!, percent, message, { versions: count, tiers: names });
    });
  },
};
