// Work that a side's own findings see on its hot path, and that the other side does not do.
import { isEdit, otherSide, SIDES, type SideName } from '../../model/comparison.ts';
import { type Cause, loopHolding, rowsHolding, type Subject } from './rule.ts';

/** By the kind of the finding: what to say when the new side has it, and when only the base has. */
const WORK: Record<string, [added: string, removed: string]> = {
  'bounds-check': [
    "A bounds check appeared on the hot path. The compiler drops one when it can prove the index in range, as in a loop up to the array's own length.",
    'A bounds check left the hot path.',
  ],
  'indirect-call': [
    'A virtual or interface call appeared on the hot path, which the compiler neither resolved nor inlined.',
    'A virtual or interface call left the hot path.',
  ],
  'guarded-call': [
    'A type guard appeared on the hot path: the compiler now only guesses the receiver of a call.',
    'A type guard left the hot path.',
  ],
  allocation: [
    'An allocation appeared on the hot path. Look for a new object, box or closure, or one that now escapes.',
    'An allocation left the hot path.',
  ],
  spill: [
    'The hot loop now keeps values on the stack. Shorten what it holds alive, or move calls out of it.',
    'The hot loop no longer keeps values on the stack.',
  ],
  division: ['A division appeared in the hot loop.', 'A division left the hot loop.'],
  locked: ['An atomic instruction appeared in the hot loop.', 'An atomic instruction left the hot loop.'],
};

export function hotPathWork({ change, findings }: Subject): Cause[] {
  if (change.presence !== 'both' || change.rows.length === 0) return [];
  const isEdited = (row: number): boolean => isEdit(change.rows[row]!);
  return Object.entries(WORK).flatMap(([kind, [added, removed]]) => {
    const editsOn = (side: SideName): number[] => {
      const instructions = findings[side].flatMap((finding) => (finding.kind === kind ? finding.instructions : []));
      return rowsHolding(change, side, instructions).filter(isEdited);
    };
    return SIDES.flatMap((side): Cause[] => {
      const rows = editsOn(side);
      // Edits on both sides are the same work in another form, as after unrolling.
      if (rows.length === 0 || editsOn(otherSide(side)).length > 0) return [];
      const loop = loopHolding(change, side, change.rows[rows[0]!]![side]!);
      const [suffix, message] = side === 'new' ? ['added', added] : ['removed', removed];
      return [{ kind: `${kind}-${suffix}`, message, rows, cost: loop?.base && loop.new ? loop.cost : change.cost }];
    });
  });
}
