import { isArch, isCompare, isDivide, isMove, isPadding, isStackSlot } from '../../../isa/facts.ts';
import type { Func, Profile } from '../../../model/profile.ts';
import { hotLoopsOf } from '../facts/hot-path.ts';
import { loopMotionsOf } from '../facts/loop-shape.ts';
import { atFunctions, functionsWhere, type Observation, type Rule } from '../rule.ts';

const LEAST_PERCENT = 50;
/** More untimed time than this is the benchmark's set-up, and no harness's loop. */
const LONGEST_OVERHEAD_NS = 200;
/** JMH's loop reads its stop flag, the address of the safepoint page, and that page. */
const JMH_LOADS = 3;
/** With no more work than this, most of the loop's instructions are JMH's. */
const LITTLE_WORK = 3;

const TOO_SMALL =
  'The harness costs as much as the benchmark, so the time says little; check in the listing that the work was not optimized away, and give each call more of it.';
const GONE =
  "JMH's loop holds none of the benchmark's work, so it was optimized away; read the inputs from @State fields and return the result.";

/**
 * JMH inlines the benchmark into a loop of its own, which counts, polls and tests a flag. This is how many
 * instructions the loop has besides; null for another function, or where they may be slow.
 */
function workInJmhLoop({ arch }: Profile, func: Func): number | null {
  if (!func.symbol.includes('_jmhStub') || !isArch(arch) || (func.percents[0] ?? 0) < LEAST_PERCENT) return null;
  const instructions = func.listing?.instructions ?? [];
  const [loop, other] = hotLoopsOf(instructions);
  const motions = loop && !other ? loopMotionsOf(arch, instructions, loop) : [];
  const branches = motions.filter(({ instruction }) => instruction.flow === 'branch');
  const mayBeSlow = motions.some(
    ({ instruction, store, stride }) =>
      store || stride !== 0 || isDivide(arch, instruction) || /sqrt|pause/.test(instruction.mnemonic),
  );
  if (branches.length !== 1 || mayBeSlow) return null;
  const loads = motions.filter(({ load }) => load && !isStackSlot(arch, load, false));
  const computations = motions.filter(({ instruction, growth }) => {
    const passive = isMove(arch, instruction) || isCompare(arch, instruction) || isPadding(instruction);
    return !passive && growth !== 1 && instruction.flow === 'next';
  });
  return Math.max(0, loads.length - JMH_LOADS) + computations.length;
}

/** The call and return of even an empty method are sampled on its side, so the harness's own measure counts too. */
function subtractedPercent({ benchmark }: Profile): number {
  const { nsPerOp, rawNsPerOp } = benchmark?.timing ?? {};
  if (!rawNsPerOp || benchmark!.harness === 'JMH' || rawNsPerOp - nsPerOp! > LONGEST_OVERHEAD_NS) return 0;
  return 100 * (1 - nsPerOp! / rawNsPerOp);
}

export const harnessOverhead: Rule = {
  kind: 'harness-overhead',
  inProfile(profile): Observation[] {
    const [hottest] = profile.functions;
    const work = hottest ? workInJmhLoop(profile, hottest) : null;
    if (work !== null && work <= LITTLE_WORK) {
      const [message, cause] = work === 0 ? [GONE, 'optimized away'] : [TOO_SMALL, 'harness loop'];
      return [atFunctions(0, hottest!.percents[0]!, message, { cause })];
    }

    const { found, percent: sampled } = functionsWhere(profile, ({ role }) => role === 'harness');
    const percent = Math.max(sampled, subtractedPercent(profile));
    return percent < LEAST_PERCENT ? [] : [atFunctions(found[0] ?? -1, percent, TOO_SMALL, { cause: 'harness loop' })];
  },
};
