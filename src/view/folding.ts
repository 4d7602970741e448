import { controlFlowOf, loopAt, rowsBetween, stretchOf } from '../analysis/control-flow.ts';
import { localPercents } from '../analysis/cost.ts';
import type { Loop } from '../analysis/loops.ts';
import type { Span } from '../analysis/regions.ts';
import type { Instruction } from '../model/instruction.ts';
import { formatPercent, plural } from './numbers.ts';

/** A run of rows that are all shown or all folded. */
export interface Run extends Span {
  folded: boolean;
}

/** A fold of fewer rows saves too little to be worth the break in the code. */
const LEAST_FOLD = 4;
const COVERED = 0.995;
/** A sampled row brings its whole block or loop if that is no longer than this, and else its neighbours. */
const WHOLE_ROWS = 28;
const NEIGHBOURS = 3;

/** The rows of a span that are worth showing: the hottest with their context, up to about `budget` of them. */
export function warmRows(instructions: readonly Instruction[], span: Span, budget: number): Set<number> {
  const flow = controlFlowOf(instructions);
  const columns = (instructions[0]?.shares ?? []).map((_, event) => localPercents(instructions, event));
  const heatOf = (row: number): number => columns.reduce((sum, column) => sum + column[row]!, 0);
  const sampled = rowsBetween(span).filter((row) => heatOf(row) > 0);
  let uncovered = COVERED * sampled.reduce((sum, row) => sum + heatOf(row), 0);

  const shown = new Set<number>();
  const framed = new Set<Loop>();
  const show = ({ first, last }: Span): void => {
    for (let row = Math.max(first, span.first); row <= Math.min(last, span.last); row++) shown.add(row);
  };
  for (const row of sampled.sort((a, b) => heatOf(b) - heatOf(a))) {
    if (uncovered <= 0 || shown.size >= budget) break;
    uncovered -= heatOf(row);
    const loop = loopAt(flow, row);
    const block = flow.blocks[flow.blockOf[row]!]!;
    const stretch = loop && stretchOf(flow, loop, flow.blockOf[row]!);
    const whole = [loop, stretch, block].find((part) => part && part.last - part.first < WHOLE_ROWS);
    show(whole ?? { first: row - NEIGHBOURS, last: row + NEIGHBOURS });
    // The row before a sampled one is often its cause.
    show({ first: row - 1, last: row });
    if (!loop || framed.has(loop)) continue;
    // A loop needs its caption and both ends of its arrow.
    framed.add(loop);
    const { first, last } = stretchOf(flow, loop, loop.header);
    const header = flow.blocks[loop.header]!.first;
    const ends = loop.latches.map((latch) => flow.blocks[latch]!.last);
    const end = ends.find((latch) => latch >= first && latch <= last) ?? ends[0]!;
    for (const at of [first, header, end - 1, end]) show({ first: at, last: at });
  }
  return shown;
}

/** Splits `length` rows into runs, and leaves short ones unfolded. */
export function foldRuns(length: number, isShown: (row: number) => boolean): Run[] {
  const runs: Run[] = [];
  for (let row = 0; row < length; row++) {
    const folded = !isShown(row);
    const run = runs.at(-1);
    if (run?.folded === folded) run.last = row;
    else runs.push({ first: row, last: row, folded });
  }
  return runs.map((run) => ({ ...run, folded: run.folded && run.last - run.first + 1 >= LEAST_FOLD }));
}

/** What a fold hides: `20 instructions, 1.4%`. */
export function foldText(rows: number, percent: number | null): string {
  return plural(rows, 'instruction') + (percent ? `, ${formatPercent(percent)}` : '');
}
