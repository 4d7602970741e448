// A hot loop's vector width and unrolling.
import { type LoopShape, loopShapeOf } from '../../analysis/findings/facts/loop-shape.ts';
import { isArch } from '../../isa/facts.ts';
import { bothSides, isEdit, SIDES, type Sides } from '../../model/comparison.ts';
import { type Cause, instructionsOf, loopOn, rowsOfLoop, type Subject } from './rule.ts';

/** The part of a side that the loop must take. */
const LEAST_FRACTION = 0.05;

export function loopShape({ pair, change, wholes }: Subject): Cause[] {
  const arch = pair.new!.profile.arch;
  if (!isArch(arch)) return [];
  return change.loops.flatMap((loop): Cause[] => {
    const isHot = SIDES.some((side) => (loop.cost[side] ?? 0) >= LEAST_FRACTION * wholes[side].total);
    if (!isHot || !loop.base || !loop.new) return [];
    const { base, new: next } = bothSides((side) => {
      const own = loopOn(change, side, loop);
      return own.children.length > 0 ? null : loopShapeOf(arch, instructionsOf(change, side), own);
    });
    const wording = base && next && (vectorsCause({ base, new: next }) ?? unrollingCause({ base, new: next }));
    const rows = [...new Set([...rowsOfLoop(change, 'new', loop), ...rowsOfLoop(change, 'base', loop)])];
    // The same code may take another path through its branches, which is no change of shape.
    return wording && rows.some((row) => isEdit(change.rows[row]!)) ? [{ ...wording, rows, cost: loop.cost }] : [];
  });
}

type Wording = Pick<Cause, 'kind' | 'message' | 'data'>;

function vectorsCause({ base, new: next }: Sides<LoopShape>): Wording | null {
  const [from, to] = [base.vectorBytes, next.vectorBytes];
  if (from === to) return null;
  const message =
    to === 0
      ? `The hot loop is no longer vectorised: scalar code replaced its ${from}-byte vectors.`
      : from === 0
        ? `The hot loop is now vectorised: ${to}-byte vectors replaced its scalar code.`
        : `The hot loop works on ${to}-byte vectors instead of ${from}-byte ones.`;
  const step =
    base.bytesPerStep === next.bytesPerStep
      ? ''
      : ` Its step went from ${base.bytesPerStep} to ${next.bytesPerStep} bytes.`;
  return {
    kind: to < from ? 'vectors-narrower' : 'vectors-wider',
    message: message + step,
    data: { baseBytes: from, newBytes: to },
  };
}

function unrollingCause({ base, new: next }: Sides<LoopShape>): Wording | null {
  if (base.factor === next.factor) return null;
  const times = (factor: number): string => (factor === 1 ? 'not unrolled' : `unrolled ${factor} times`);
  return {
    kind: 'unrolling-changed',
    message: `The hot loop was ${times(base.factor)}, and is now ${times(next.factor)}.`,
    data: { baseFactor: base.factor, newFactor: next.factor },
  };
}
