// The rows of one function's diff, for any front end. Rows are numbered as in `FunctionChange.rows`.
import { jumpTargetOf } from '../../analysis/blocks.ts';
import { localPercents, weightOf } from '../../analysis/cost.ts';
import { isPadding } from '../../isa/facts.ts';
import {
  bothSides,
  type Change,
  type FunctionChange,
  type Pair,
  rowsByInstruction,
  SIDES,
  type SideName,
  type Sides,
} from '../../model/comparison.ts';
import type { Scope } from '../../model/instruction.ts';
import type { Syntax } from '../../model/operation.ts';
import { heatStyle } from '../heat.ts';
import { codeLine, labelsOf, mnemonicWidthOf, remarksLine } from '../instruction-text.ts';
import { type Line, styled } from '../segments.ts';
import { costFormatOf, deltaLine } from './costs.ts';

/** One side's instruction. */
export interface DiffCell {
  label: string;
  /** Whole in the style `added` or `removed`; in a changed or renamed row, the tokens that differ are `changed`. */
  code: Line;
  /** `code` may end in the name of another function. */
  named: boolean;
  remarks: Line;
  cost: Line;
  /** Its percentage of its listing. */
  heat: number;
  /** The row that it jumps to. */
  jump: number | null;
  scopes: readonly Scope[];
  gapBefore: boolean;
}

export interface DiffViewRow extends Sides<DiffCell | null> {
  change: Change;
  /** Empty within the noise. */
  delta: Line;
  /** The kinds of the findings that begin here. */
  note: string;
}

export const MARKS: Record<Change, Line> = {
  same: styled('text', ' '),
  renamed: styled('dim', '≈'),
  changed: styled('changed', '~'),
  moved: styled('dim', '↕'),
  added: styled('added', '+'),
  removed: styled('removed', '-'),
  unknown: styled('dim', '?'),
};

/** Returns a function that words a row, so that folded rows cost nothing. */
export function diffRowsOf(pair: Pair, change: FunctionChange, syntax: Syntax): (row: number) => DiffViewRow {
  const format = costFormatOf(pair);
  const cellOf = bothSides((side) => cellsOf(pair, change, side, syntax));
  const notes = new Map<number | undefined, string>();
  for (const { kind, function: index, instructions } of pair.findings) {
    if (pair.functions[index ?? -1] !== change) continue;
    notes.set(instructions[0], [notes.get(instructions[0]), kind].filter(Boolean).join(', '));
  }
  return (row) => {
    const { change: kind, cost } = change.rows[row]!;
    const cells = bothSides((side) => cellOf[side](row));
    const { base, new: next } = cells;
    if (base && next && (kind === 'changed' || kind === 'renamed')) markDifferences(base, next);
    if (kind === 'added' || kind === 'removed') {
      for (const segment of (next ?? base)!.code) segment.style = kind;
    }
    return { ...cells, change: kind, delta: deltaLine(cost, format), note: notes.get(row) ?? '' };
  };
}

function cellsOf(pair: Pair, change: FunctionChange, side: SideName, syntax: Syntax): (row: number) => DiffCell | null {
  const format = costFormatOf(pair);
  const instructions = change[side]?.listing?.instructions ?? [];
  const code = { arch: pair[side]!.profile.arch, syntax, instructions };
  const labels = labelsOf(instructions);
  const heats = localPercents(instructions);
  const both = SIDES.flatMap((it) => change[it]?.listing?.instructions ?? []);
  const mnemonicWidth = mnemonicWidthOf(both.filter((instruction) => weightOf(instruction) > 0));
  const rowOf = rowsByInstruction(change.rows, side);
  return (row) => {
    const { [side]: index, cost } = change.rows[row]!;
    if (index === null) return null;
    const instruction = instructions[index]!;
    return {
      label: labels[index]!,
      code: isPadding(instruction) ? styled('dim', instruction.mnemonic) : codeLine(code, index, mnemonicWidth),
      named: instruction.target !== null,
      remarks: remarksLine(code, index),
      cost: styled(heatStyle(heats[index]!), cost[side] ? format.text(cost[side]) : ''),
      heat: heats[index]!,
      jump: rowOf[jumpTargetOf(instruction) ?? -1] ?? null,
      scopes: instruction.scopes,
      gapBefore: instruction.gapBefore,
    };
  };
}

/** Marks the tokens that the other side lacks. A jump's label differs wherever code has shifted, and is left alone. */
function markDifferences(base: DiffCell, next: DiffCell): void {
  const texts = [base, next].map(({ code }) => code.map(({ text }) => text));
  [base, next].forEach(({ code, jump }, side) => {
    const other = texts[1 - side]!;
    code.forEach((segment, at) => {
      const kept = other.length === code.length ? other[at] === segment.text : other.includes(segment.text);
      const isLabel = jump !== null && base.jump === next.jump && segment.style === 'target';
      if (!kept && !isLabel && segment.text.trim()) segment.style = 'changed';
    });
  });
}
