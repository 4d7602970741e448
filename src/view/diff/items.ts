// Decides what stands on each line of a diff, before anything is padded to a width.
import { rowsBetween } from '../../analysis/control-flow.ts';
import {
  bothSides,
  type DiffRow,
  type FunctionChange,
  isEdit,
  type LoopChange,
  SIDES,
  type SideName,
  type Sides,
} from '../../model/comparison.ts';
import type { Scope } from '../../model/instruction.ts';
import { foldRuns } from '../folding.ts';
import { scopesLine } from '../scopes.ts';
import { type Line, styled } from '../segments.ts';
import { loopsByRow } from './loops.ts';
import type { DiffViewRow } from './rows.ts';
import type { DiffSection } from './sections.ts';

/** The rows whose base and new instruction share a line; they need not be one row. */
export type Slot = Sides<number | null>;

export type Item =
  | ({ kind: 'code' } & Slot)
  | ({ kind: 'text' } & Sides<Line>)
  | { kind: 'loop'; loop: LoopChange }
  | { kind: 'fold'; rows: readonly DiffRow[] };

/** Arranges a run of rows that the sides do not share. */
export type Arrangement = (run: Sides<number[]>) => Slot[];

export const ABREAST: Arrangement = (run) =>
  Array.from({ length: Math.max(run.base.length, run.new.length) }, (_, at) =>
    bothSides((side) => run[side][at] ?? null),
  );

export const IN_TURN: Arrangement = (run) =>
  SIDES.flatMap((side) => run[side].map((row) => ({ base: null, new: null, [side]: row })));

export function itemsOf(
  { change, shown }: DiffSection,
  viewOf: (row: number) => DiffViewRow,
  arrange: Arrangement,
): Item[] {
  const { rows } = change;
  const loops: Map<number | null, LoopChange[]> = loopsByRow(change.loops);
  const items: Item[] = [];
  const scopes = bothSides((): readonly Scope[] => []);
  const say = (slot: Slot, of: (row: DiffViewRow, side: SideName) => Line): void => {
    const texts = bothSides((side) => (slot[side] === null ? [] : of(viewOf(slot[side]), side)));
    if (texts.base.length + texts.new.length > 0) items.push({ kind: 'text', ...texts });
  };
  /** Only edits say where they come from: a line for every change of scope would double the height. */
  const sourceOf = (row: DiffViewRow, side: SideName): Line => {
    const [innermost, caller] = row[side]!.scopes;
    const line = isEdit(row) && (innermost?.text || caller) ? scopesLine(row[side]!.scopes, scopes[side]) : [];
    if (line.length > 0) scopes[side] = row[side]!.scopes;
    return line;
  };
  const show = (span: number[]): void => {
    for (const slot of slotsOf(change, span, arrange)) {
      say(slot, (row, side) => styled('dim', row[side]!.gapBefore ? '⋯ code that the file leaves out' : ''));
      for (const row of [slot.base, slot.new]) {
        for (const loop of loops.get(row) ?? []) items.push({ kind: 'loop', loop });
        loops.delete(row);
      }
      say(slot, sourceOf);
      items.push({ kind: 'code', ...slot });
    }
  };

  let from = 0;
  for (const { first, last } of foldRuns(rows.length, (row) => shown?.has(row) ?? true).filter(
    ({ folded }) => folded,
  )) {
    show(rowsBetween({ first: from, last: first - 1 }));
    items.push({ kind: 'fold', rows: rows.slice(first, last + 1) });
    from = last + 1;
  }
  show(rowsBetween({ first: from, last: rows.length - 1 }));
  return items;
}

function slotsOf({ rows, loops }: FunctionChange, span: number[], arrange: Arrangement): Slot[] {
  const parts: Slot[][] = [];
  let run = bothSides((): number[] => []);
  for (const row of span) {
    const sides = SIDES.filter((side) => rows[row]![side] !== null);
    if (sides.length === 1 || (arrange === IN_TURN && isEdit(rows[row]!))) {
      for (const side of sides) run[side].push(row);
    } else {
      parts.push(...cutAtLoops(run, loops).map(arrange), [{ base: row, new: row }]);
      run = bothSides(() => []);
    }
  }
  return [...parts, ...cutAtLoops(run, loops).map(arrange)].flat();
}

/** Cuts a run where a loop begins on both sides, so that the two begin on one line. */
function cutAtLoops(run: Sides<number[]>, loops: readonly LoopChange[]): Sides<number[]>[] {
  if (SIDES.some((side) => run[side].length === 0)) return [run];
  for (const loop of loops) {
    const at = bothSides((side) => run[side].indexOf(loop[side]?.row ?? -1));
    if (at.base < 0 || at.new < 0 || at.base + at.new === 0) continue;
    const halves = [bothSides((side) => run[side].slice(0, at[side])), bothSides((side) => run[side].slice(at[side]))];
    return halves.flatMap((half) => cutAtLoops(half, loops));
  }
  return [run];
}
