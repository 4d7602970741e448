import { jumpTargetOf } from '../../analysis/blocks.ts';
import { rowsBetween } from '../../analysis/control-flow.ts';
import { memoryOf } from '../../isa/facts.ts';
import { type AlignedRow, bothSides, type SideName, type Sides } from '../../model/comparison.ts';
import type { Instruction } from '../../model/instruction.ts';
import { type ComparedListing, calleeOf, familiesOf, type KeyedCode, keyedCode } from './keys.ts';
import { matchInstructions, UNMATCHED } from './matching.ts';
import { inconsistentRows } from './renaming.ts';
import { layOut } from './rows.ts';

/** What a source may or may not tell of an instruction. It is a change only where both sides tell it. */
const DETAILS: ((instruction: Instruction) => unknown)[] = [
  calleeOf,
  ({ constant }) => constant?.join(),
  (instruction) => (instruction.flow === 'next' ? memoryOf(instruction)?.bytes : null),
];

/** Every instruction of both listings, once, with its counterpart and what changed. */
export function alignListings(listings: Sides<ComparedListing>): AlignedRow[] {
  const numbers = new Map<string, number>();
  const codes = bothSides((side) => keyedCode(listings[side], numbers));
  const matching = matchInstructions(codes);
  const rows = layOut(codes, matching);
  const inconsistent = inconsistentRows(codes, rows);
  const isRetargeted = retargetingTest(codes, matching.partner.base);

  for (const row of rows) {
    if (row.base === null || row.new === null || codes.base.filler[row.base]) continue;
    const [base, next] = [codes.base.instructions[row.base]!, codes.new.instructions[row.new]!];
    const isChanged =
      codes.base.form[row.base] !== codes.new.form[row.new] ||
      inconsistent.has(row) ||
      DETAILS.some((of) => (of(base) ?? of(next)) !== (of(next) ?? of(base))) ||
      isRetargeted(base, next);
    if (isChanged) row.change = 'changed';
    else if (row.change === 'same' && familiesOf(base).join() !== familiesOf(next).join()) row.change = 'renamed';
  }
  return rows;
}

/** Whether two jumps go to blocks that are known to be different code. */
function retargetingTest(
  codes: Sides<KeyedCode>,
  partner: Int32Array,
): (base: Instruction, next: Instruction) => boolean {
  const related = new Set<string>();
  const matched = bothSides(() => new Set<number>());
  partner.forEach((counterpart, row) => {
    if (counterpart === UNMATCHED) return;
    const [base, next] = [codes.base.flow.blockOf[row]!, codes.new.flow.blockOf[counterpart]!];
    related.add(`${base} ${next}`);
    matched.base.add(base);
    matched.new.add(next);
  });
  // A function's many exits to the runtime look alike, so one may well have been matched with its neighbour.
  const outlines = bothSides((side) => {
    const { flow, opcode, filler } = codes[side];
    return flow.blocks.map((block) =>
      rowsBetween(block)
        .flatMap((row) => (filler[row] ? [] : opcode[row]!))
        .join(),
    );
  });
  const targetBlock = (side: SideName, jump: Instruction): number =>
    codes[side].flow.blockOf[jumpTargetOf(jump) ?? -1] ?? -1;
  return (baseJump, nextJump) => {
    const [base, next] = [targetBlock('base', baseJump), targetBlock('new', nextJump)];
    if (!matched.base.has(base) || !matched.new.has(next)) return false;
    return !related.has(`${base} ${next}`) && outlines.base[base] !== outlines.new[next];
  };
}
