import type { Func, Profile } from '../model/profile.ts';

/**
 * Analyses are remembered for as long as their listing lives, which in a log of thousands of benchmarks takes more
 * memory than the log. Those of this copy go with it.
 */
export function disposable(profile: Profile): Profile {
  if (profile.origin !== 'perfasm' && profile.origin !== 'perf annotate') return profile;
  const copy = (func: Func): Func =>
    func.listing ? { ...func, listing: { instructions: [...func.listing.instructions], code: null } } : func;
  return { ...profile, functions: profile.functions.map(copy) };
}
