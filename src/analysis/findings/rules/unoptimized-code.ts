import type { Profile } from '../../../model/profile.ts';
import { atFunctions, functionsWhere, type Observation, type Rule } from '../rule.ts';

const LEAST_PERCENT = 10;

function messageFor({ benchmark, origin }: Profile, tier: string): string {
  const advice =
    tier === 'min opts'
      ? 'build in Release, and look for a NoOptimization attribute or a method too large to optimize'
      : benchmark || origin === 'perf annotate'
        ? 'warm up for longer, and check that nothing keeps the optimizer from it'
        : 'to see the steady state, run for longer or leave the start out with --delay';
  return `This time is in code that is not fully optimized (${tier}); ${advice}.`;
}

export const unoptimizedCode: Rule = {
  kind: 'unoptimized-code',
  inProfile(profile): Observation[] {
    const { found, percent } = functionsWhere(profile, ({ optimized, role }) => optimized === false && role === 'user');
    const tierOf = (index: number): string => profile.functions[index]!.tier ?? 'baseline';
    if (profile.origin === 'perf annotate' && percent === 0)
      return found.map((index) =>
        atFunctions(index, null, messageFor(profile, tierOf(index)), { tier: tierOf(index) }),
      );
    if (percent < LEAST_PERCENT) return [];

    const tiers = new Map<string, number>();
    for (const index of found)
      tiers.set(tierOf(index), (tiers.get(tierOf(index)) ?? 0) + (profile.functions[index]!.percents[0] ?? 0));
    const [tier] = [...tiers].sort((a, b) => b[1] - a[1])[0]!;
    const hottest = found.find((index) => tierOf(index) === tier)!;
    return [atFunctions(hottest, percent, messageFor(profile, tier), { tier })];
  },
};
