// A function's diff as lines of fixed-width text, side by side:
//
//    base                                ┃      new                                  Δ ns/op
//   20.10 ╭▶ 40  movzx  edx, byte [rdi]  ┃    20.40 ╭▶ 40  movzx  edx, byte [rdi]
//         │                              ┃ +   9.10 │  44  cmp    r8d, esi             +9.10
//
// or unified, where a run of edits gives the base's instructions and then the new ones.
import { bothSides, type Pair, SIDES, type SideName } from '../../model/comparison.ts';
import type { Syntax } from '../../model/operation.ts';
import { clipped, joined, type Line, padded, plain, styled, widthOf } from '../segments.ts';
import {
  arrowsColumn,
  barsColumn,
  codeColumn,
  costsColumn,
  deltasColumn,
  type Grid,
  labelsColumn,
  leastCodeWidth,
  marksColumn,
  widest,
} from './columns.ts';
import { costFormatOf } from './costs.ts';
import { ABREAST, type Arrangement, IN_TURN, itemsOf } from './items.ts';
import { type DiffViewRow, diffRowsOf } from './rows.ts';
import type { DiffSection } from './sections.ts';

/** Remarks are cut here, so that the sides stay next to each other on a very wide terminal. */
const WIDEST_CODE = 72;
const SPACE = plain(' ');
const GAP = plain('  ');
const DIVIDER = styled('dim', ' ┃ ');

/** Side by side where `width` holds both sides' instructions uncut, and else unified. */
export function diffLines(pair: Pair, section: DiffSection, syntax: Syntax, width: number | null): Line[] {
  const wordRow = diffRowsOf(pair, section.change, syntax);
  const views: DiffViewRow[] = [];
  const viewOf = (row: number): DiffViewRow => (views[row] ??= wordRow(row));
  const format = costFormatOf(pair);
  const { rows } = section.change;
  const gridOf = (arrange: Arrangement): Grid => ({ items: itemsOf(section, viewOf, arrange), rows, viewOf, format });
  const twoSided = SIDES.every((side) => section.change[side]?.listing);
  return (twoSided && width && sideBySide(gridOf(ABREAST), width)) || unified(gridOf(IN_TURN), width);
}

function abreast(columns: Line[][], separator: Line): Line[] {
  const cellsOn = (line: number): Line[] => columns.map((cells) => cells[line]!);
  return columns[0]!.map((_, line) => joined(cellsOn(line), separator));
}

function sideBySide(grid: Grid, width: number): Line[] | null {
  const leads = bothSides((side) =>
    abreast(
      [marksColumn(grid, [side]), costsColumn(grid, side), arrowsColumn(grid, [side]), labelsColumn(grid, [side])],
      SPACE,
    ),
  );
  const deltas = abreast([deltasColumn(grid), barsColumn(grid)], SPACE);
  const least = bothSides((side) => leastCodeWidth(grid, side));
  const taken = widest(leads.base) + widest(leads.new) + widest(deltas) + widthOf(DIVIDER) + 3 * widthOf(GAP);
  let spare = width - taken - least.base - least.new;
  if (spare < 0) return null;
  const halfOf = (side: SideName, extra: number): Line[] => {
    const codes = codeColumn(grid, [side]);
    const room = Math.max(least[side], Math.min(WIDEST_CODE, widest(codes), least[side] + extra));
    spare -= room - least[side];
    return abreast([leads[side], codes.map((code) => padded(clipped(code, room), room))], GAP);
  };
  const halves = [halfOf('base', spare >> 1), halfOf('new', spare)];
  return abreast([abreast(halves, DIVIDER), deltas], GAP);
}

function unified(grid: Grid, width: number | null): Line[] {
  const sides = SIDES.toReversed();
  const costs = abreast([costsColumn(grid, 'base'), costsColumn(grid, 'new'), deltasColumn(grid)], GAP);
  const before = [marksColumn(grid, sides), costs];
  const after = [arrowsColumn(grid, sides), labelsColumn(grid, sides)];
  const withBars = abreast([...before, barsColumn(grid), ...after], SPACE);
  const needed = widest(withBars) + widthOf(GAP) + Math.max(...sides.map((side) => leastCodeWidth(grid, side)));
  const leads = needed <= (width ?? Infinity) ? withBars : abreast([...before, ...after], SPACE);
  return abreast([leads, codeColumn(grid, sides)], GAP).map((line) => clipped(line, width));
}
