import { hotSpansOf } from '../../analysis/regions.ts';
import { type FunctionChange, isEdit, rowsByInstruction, SIDES } from '../../model/comparison.ts';
import { warmRows } from '../folding.ts';

/** Up to this many edits in cold code are shown; more would bury the hot ones. */
const FEW_COLD_EDITS = 12;
const CONTEXT = 1;

/** The rows worth showing: about `budget` of each side's hottest, and cold edits where they are few. */
export function shownDiffRows(change: FunctionChange, budget: number): Set<number> {
  const { rows } = change;
  const shown = new Set<number>();
  for (const side of SIDES) {
    const instructions = change[side]?.listing?.instructions ?? [];
    const rowOf = rowsByInstruction(rows, side);
    let room = budget;
    for (const span of hotSpansOf(instructions)) {
      const warm = warmRows(instructions, span, room);
      for (const index of warm) shown.add(rowOf[index]!);
      room -= warm.size;
    }
  }
  const coldEdits = [...rows.keys()].filter((row) => isEdit(rows[row]!) && !shown.has(row));
  for (const row of coldEdits.length <= FEW_COLD_EDITS ? coldEdits : []) {
    for (let near = row - CONTEXT; near <= row + CONTEXT; near++) if (rows[near]) shown.add(near);
  }
  return shown;
}
