import { isArch, isCompare, isMove, isPadding, isStackSlot } from '../../../isa/facts.ts';
import type { Func, Profile } from '../../../model/profile.ts';
import { hotLoopsOf } from '../facts/hot-path.ts';
import { loopMotionsOf } from '../facts/loop-shape.ts';
import { atFunctions, functionsWhere, type Observation, type Rule } from '../rule.ts';

/** JMH's loop reads its stop flag and the address of the safepoint page, and may hand one field to a blackhole. */
const JMH_LOADS = 3;
const JMH_BRANCHES = 1;
const LEAST_PERCENT = 20;

/** JMH inlines the benchmark into its loop. What is left of an empty one is a count, a poll and a test of the flag. */
function isEmptyJmhLoop({ arch }: Profile, { symbol, listing, percents }: Func): boolean {
  if (!symbol.includes('_jmhStub') || !isArch(arch) || (percents[0] ?? 0) < 50 || !listing) return false;
  const [loop, other] = hotLoopsOf(listing.instructions);
  const motions = loop && !other ? loopMotionsOf(arch, listing.instructions, loop) : [];
  const loads = motions.filter(({ load }) => load && !isStackSlot(arch, load, false));
  const branches = motions.filter(({ instruction }) => instruction.flow === 'branch');
  const idles = motions.every(({ instruction, store, growth, stride }) => {
    const counts = growth === 1;
    const passive = isMove(arch, instruction) || isCompare(arch, instruction) || isPadding(instruction);
    return !store && stride === 0 && (counts || passive || instruction.flow !== 'next');
  });
  return idles && branches.length === JMH_BRANCHES && loads.length <= JMH_LOADS + 1;
}

export const harnessOverhead: Rule = {
  kind: 'harness-overhead',
  inProfile(profile): Observation[] {
    const stub = profile.functions.findIndex((func) => isEmptyJmhLoop(profile, func));
    if (stub >= 0) {
      const message =
        "JMH's loop holds none of the benchmark's work, so it was optimized away; read the inputs from @State fields and return the result.";
      return [atFunctions(stub, profile.functions[stub]!.percents[0]!, message, { cause: 'optimized away' })];
    }

    const { found, percent } = functionsWhere(profile, ({ role }) => role === 'harness');
    const timing = profile.benchmark?.timing;
    const subtracted = timing?.rawNsPerOp ? 100 * (1 - timing.nsPerOp / timing.rawNsPerOp) : 0;
    // Samples in the call and return of an empty method land on the benchmark's side, so the harness's figure counts too.
    if (percent < LEAST_PERCENT || Math.max(percent, subtracted) < 50) return [];
    const message =
      'The harness costs as much as the benchmark, so the time says little; check in the listing that the work was not optimized away, and give each call more of it.';
    return [atFunctions(found[0]!, percent, message, { cause: 'harness loop' })];
  },
};
