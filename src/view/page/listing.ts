import { jumpTargetOf } from '../../analysis/blocks.ts';
import { closesLoop, controlFlowOf, loopAt } from '../../analysis/control-flow.ts';
import { hasOnlyLocalShares, localPercents, weightOf } from '../../analysis/cost.ts';
import { warmRows } from '../folding.ts';
import { type Code, codeLine, codeWidthOf, labelsOf, mnemonicWidthOf, remarksLine } from '../instruction-text.ts';
import { loopCaptions } from '../loop-captions.ts';
import type { TimeScale } from '../numbers.ts';
import { textOf } from '../segments.ts';
import { rounded, TextPool } from './texts.ts';
import type { PageListing, PageRow } from './types.ts';

export interface ListingContext {
  scale: TimeScale | null;
  notes: ReadonlyMap<number, string>;
  /** The functions that calls can lead to, by name. */
  callees: ReadonlyMap<string, number>;
  unfolded: boolean;
}

export function pageListingOf(code: Code, { scale, notes, callees, unfolded }: ListingContext): PageListing {
  const { instructions } = code;
  const flow = controlFlowOf(instructions);
  const captions = loopCaptions(instructions, flow, scale);
  const heats = localPercents(instructions);
  const warm = warmRows(instructions, { first: 0, last: instructions.length - 1 }, Infinity);
  const labels = labelsOf(instructions);
  const mnemonicWidth = mnemonicWidthOf([...warm].map((row) => instructions[row]!));
  const codes = instructions.map((_, row) => codeLine(code, row, mnemonicWidth));
  const pool = new TextPool();

  const rows = instructions.map((instruction, row): PageRow => {
    const shares = instruction.shares.map((_, event) => rounded(weightOf(instruction, event)));
    const jump = jumpTargetOf(instruction) ?? undefined;
    return {
      label: labels[row]!,
      code: pool.line(codes[row]!)!,
      remarks: pool.line(remarksLine(code, row)),
      shares: shares.some(Boolean) ? shares : undefined,
      heat: rounded(heats[row]!) || undefined,
      nsPerOp: rounded(instruction.nsPerOp ?? 0) || undefined,
      jump,
      back: (jump !== undefined && closesLoop(flow, row, jump)) || undefined,
      callee: jump === undefined && instruction.target ? callees.get(instruction.target) : undefined,
      depth: loopAt(flow, row)?.depth,
      caption: textOf(captions.get(row) ?? []) || undefined,
      chain: pool.chain(instruction.scopes),
      note: notes.get(row),
      gapBefore: instruction.gapBefore || undefined,
      warm: unfolded || warm.size === 0 || warm.has(row) || undefined,
    };
  });
  const codeWidth = codeWidthOf(codes.filter((_, row) => rows[row]!.warm));
  return { ...pool.texts, rows, codeWidth, local: hasOnlyLocalShares(instructions) };
}
