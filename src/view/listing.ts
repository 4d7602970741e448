// A listing as lines of fixed-width text:
//
//    share  ns/op
//                                 ⋯ 20 instructions, 1.4%
//                                 loop · 93.0% · 6 instructions
//     0.2%   0.14            ╭▶ 40  mov     eax, r8d
//    73.9%  52.80  ████████  │  47  mov     byte [rcx+rax], dl
import { jumpTargetOf } from '../analysis/blocks.ts';
import { closesLoop, controlFlowOf, rowsBetween } from '../analysis/control-flow.ts';
import { costOf, hasOnlyLocalShares, localPercents, weightOf } from '../analysis/cost.ts';
import type { Scope } from '../model/instruction.ts';
import { drawArrows, type Jump, layOutArrows } from './arrows.ts';
import { foldRuns, foldText, type Run } from './folding.ts';
import { digitsFor, heatBar, heatStyle } from './heat.ts';
import { type Code, codeLine, codeWidthOf, labelsOf, mnemonicWidthOf, remarksLine } from './instruction-text.ts';
import { loopCaptions } from './loop-captions.ts';
import { formatPercent, formatScaled, type TimeScale } from './numbers.ts';
import { scopesLine } from './scopes.ts';
import { joined, type Line, padded, plain, styled } from './segments.ts';
import { BARS, left, right, tableLines, tableOf } from './table.ts';

export interface ListingOptions {
  events: readonly string[];
  scale: TimeScale | null;
  /** The other rows are folded; null folds nothing. */
  shown: ReadonlySet<number> | null;
  /** What to say beside a row. */
  notes: ReadonlyMap<number, string>;
  width: number | null;
}

/** An instruction with what is said beside it, or a line of text between two. */
type Item = { row: number; asides: Line[] } | { row: null; text: Line };

const LANES = 6;
/** About what the figures, the bar, the arrows and the label take. */
const BEFORE_CODE = 38;

export function listingLines(code: Code, options: ListingOptions): Line[] {
  const { instructions } = code;
  const runs = foldRuns(instructions.length, (row) => options.shown?.has(row) ?? true);
  const rows = runs.flatMap((run) => (run.folded ? [] : rowsBetween(run)));
  const most = (of: (row: number) => number): number => rows.reduce((top, row) => Math.max(top, of(row)), 0);

  const targets = new Set(instructions.map(jumpTargetOf));
  const labels = labelsOf(instructions);
  const labelWidth = most((row) => labels[row]!.length);
  const mnemonicWidth = mnemonicWidthOf(rows.map((row) => instructions[row]!));
  const texts = new Map(rows.map((row) => [row, codeLine(code, row, mnemonicWidth)]));
  const codeWidth = codeWidthOf([...texts.values()]);
  const items = itemsOf(code, runs, options, (options.width ?? Infinity) - BEFORE_CODE - codeWidth);
  const instructionLine = (row: number, asides: Line[]): Line => {
    const remarks = joined(asides, plain('  '));
    return [
      ...padded(styled(targets.has(row) ? 'target' : 'dim', labels[row]!), labelWidth, 'right'),
      ...plain('  '),
      ...(remarks.length > 0 ? [...padded(texts.get(row)!, codeWidth), ...plain('  '), ...remarks] : texts.get(row)!),
    ];
  };

  const local = options.events.map((_, event) => localPercents(instructions, event));
  const hottest = options.events.map((_, event) => most((row) => weightOf(instructions[row]!, event)));
  const costCells = (row: number | null): Line[] => {
    const instruction = row === null ? null : instructions[row]!;
    const styles = local.map((percents) => heatStyle(percents[row ?? -1] ?? 0));
    const weights = hottest.map((_, event) => (instruction ? weightOf(instruction, event) : 0));
    const time = instruction?.nsPerOp && options.scale ? formatScaled(instruction.nsPerOp, options.scale) : '';
    return [
      ...weights.map((weight, event) =>
        styled(styles[event]!, formatPercent(weight || null, digitsFor(hottest[event]!))),
      ),
      styled(styles[0] ?? 'text', time),
      heatBar(weights[0] ?? 0, hottest[0] ?? 0, styles[0] ?? 'text'),
    ];
  };

  const gutters = guttersOf(code, items);
  const share = hasOnlyLocalShares(instructions) ? 'local' : 'share';
  const columns = [
    ...options.events.map((name) => right(options.events.length > 1 ? name : share)),
    right(`${options.scale?.unit}/op`),
    BARS,
    left(''),
  ];
  const tableRows = items.map((item, line) => {
    const text =
      item.row === null ? [...plain(' '.repeat(labelWidth + 2)), ...item.text] : instructionLine(item.row, item.asides);
    return { cells: [...costCells(item.row), [...gutters[line]!, ...plain(' '), ...text]] };
  });
  return tableLines(tableOf('', columns, tableRows), options.width);
}

/** `room` is what a line has left after its instruction. */
function itemsOf(code: Code, runs: readonly Run[], { notes, scale }: ListingOptions, room: number): Item[] {
  const { instructions } = code;
  const captions = loopCaptions(instructions, controlFlowOf(instructions), scale);
  const items: Item[] = [];
  const say = (text: Line | undefined): void => {
    if (text?.length) items.push({ row: null, text });
  };
  let scopes: readonly Scope[] = [];
  for (const run of runs) {
    const rows = rowsBetween(run);
    if (run.folded) {
      const { ofTotal, ofFunction } = costOf(instructions, rows);
      say(styled('dim', `⋯ ${foldText(rows.length, ofTotal ?? ofFunction)}`));
      continue;
    }
    for (const row of rows) {
      const instruction = instructions[row]!;
      if (instruction.gapBefore) say(styled('dim', '⋯ code that the file leaves out'));
      say(captions.get(row));
      // A bare line number is not worth a line of its own, and a note is worth more than being cut.
      const source = scopesLine(instruction.scopes, scopes);
      const bare = instruction.scopes.length === 1 && !instruction.scopes[0]!.text && scopes.length <= 1;
      const note = notes.get(row) ?? '';
      const beside = note.length + 4 <= room;
      if (!bare) say(source);
      const asides = [styled('note', note && beside ? `◂ ${note}` : ''), bare ? source : [], remarksLine(code, row)];
      items.push({ row, asides });
      say(styled('note', note && !beside ? `▴ ${note}` : ''));
      if (instruction.scopes.length > 0) scopes = instruction.scopes;
    }
  }
  return items;
}

/** A jump whose arrow is not drawn, as to folded code, gets a mark for its direction. */
function guttersOf({ instructions }: Code, items: readonly Item[]): Line[] {
  const lineOf = new Map(items.map(({ row }, line) => [row, line]));
  const targets = items.map(({ row }) => (row === null ? null : jumpTargetOf(instructions[row]!)));
  const flow = controlFlowOf(instructions);
  const jumps = targets.flatMap((target, from): Jump[] => {
    if (target === null || !lineOf.has(target)) return [];
    return [{ from, to: lineOf.get(target)!, outsideLoop: !closesLoop(flow, items[from]!.row!, target) }];
  });
  const gutters = drawArrows(layOutArrows(jumps, items.length, LANES), items.length);
  targets.forEach((target, line) => {
    const tip = gutters[line]!.at(-1)!;
    if (target !== null && tip.text === ' ') tip.text = target > items[line]!.row! ? '↓' : '↑';
  });
  return gutters;
}
