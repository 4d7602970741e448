import { bothSides, SIDES } from '../../model/comparison.ts';
import { runtimeFamilyOf } from '../names.ts';
import type { Cause, Subject } from './rule.ts';

/** Below this percentage of a side, a tier is only warm-up. */
const LEAST_PERCENT = 10;

/** The method's time was spent in code from another compiler. */
export function anotherTier({ pair, change }: Subject): Cause[] {
  const [baseRuntime, newRuntime] = SIDES.map((side) => runtimeFamilyOf(pair[side]!.profile));
  if (baseRuntime && newRuntime && baseRuntime !== newRuntime) return [];
  const { base, new: next } = change;
  if (!base?.tier || !next?.tier || base.tier === next.tier) return [];
  if (SIDES.every((side) => (change[side]!.percents[0] ?? 100) < LEAST_PERCENT)) return [];
  const optimized = bothSides((side) => change[side]!.optimized);
  const unoptimized = SIDES.find((side) => optimized[side] === false && optimized.base !== optimized.new);
  const advice = unoptimized
    ? `The ${unoptimized} side's code is not optimised: warm it up longer, or find what keeps it in that tier.`
    : 'The code may differ for that reason alone.';
  return [
    {
      kind: 'tier-changed',
      message: `It ran as ${next.tier} code instead of ${base.tier}. ${advice}`,
      rows: [],
      cost: change.cost,
      data: { baseTier: base.tier, newTier: next.tier },
    },
  ];
}
