// The columns of a diff, each with its title first. One that takes several sides shows the first that a line has.
import { addKnown } from '../../analysis/cost.ts';
import { type Cost, type DiffRow, SIDES, type SideName } from '../../model/comparison.ts';
import { drawArrows, type Jump, layOutArrows } from '../arrows.ts';
import { bar, plural } from '../numbers.ts';
import { joined, type Line, padded, plain, styled, widthOf } from '../segments.ts';
import { countsLine } from './changes.ts';
import { type CostFormat, directionStyle, signed } from './costs.ts';
import type { Item } from './items.ts';
import { loopLine } from './loops.ts';
import { type DiffCell, type DiffViewRow, MARKS } from './rows.ts';

export interface Grid {
  items: Item[];
  rows: readonly DiffRow[];
  viewOf(row: number): DiffViewRow;
  format: CostFormat;
}

interface Shown {
  side: SideName;
  row: number;
  view: DiffViewRow;
  cell: DiffCell;
}

const LANES = 4;
const BAR_CELLS = 4;
/** A callee's name may be cut to this, where that lets the sides stand next to each other. */
const LEAST_CALL_WIDTH = 32;

export function widest(lines: readonly Line[]): number {
  return lines.reduce((most, line) => Math.max(most, widthOf(line)), 0);
}

function aligned(title: string, cells: Line[]): Line[] {
  const lines = [styled('dim', title), ...cells];
  const width = widest(lines);
  return lines.map((line) => padded(line, width, 'right'));
}

function shownOn({ items, viewOf }: Grid, sides: readonly SideName[]): (Shown | null)[] {
  return items.map((item) => {
    if (item.kind !== 'code') return null;
    const side = sides.find((it) => item[it] !== null);
    if (!side) return null;
    const row = item[side]!;
    return { side, row, view: viewOf(row), cell: viewOf(row)[side]! };
  });
}

export function marksColumn(grid: Grid, sides: readonly SideName[]): Line[] {
  const markOf = ({ side, view: { change } }: Shown): Line =>
    MARKS[change === 'changed' && sides.length > 1 ? (side === 'base' ? 'removed' : 'added') : change];
  return aligned(
    '',
    shownOn(grid, sides).map((shown) => (shown ? markOf(shown) : MARKS.same)),
  );
}

export function costsColumn(grid: Grid, side: SideName): Line[] {
  const cells = shownOn(grid, [side]).map((shown, line) => {
    const item = grid.items[line]!;
    if (item.kind === 'loop')
      return styled('strong', item.loop.cost[side] ? grid.format.text(item.loop.cost[side]) : '');
    if (item.kind !== 'fold') return shown?.cell.cost ?? [];
    const sum = item.rows.reduce((total: number | null, { cost }) => addKnown(total, cost[side]), null);
    return styled('dim', sum ? grid.format.text(sum) : '');
  });
  return aligned(side, cells);
}

/** A row's difference stands on the line of its costlier instruction. Two rows on one line give their sum. */
function deltasOf({ items, rows }: Grid): number[] {
  const costsOn = (item: Item): Cost[] => {
    if (item.kind !== 'code') return item.kind === 'loop' ? [item.loop.cost] : [];
    return SIDES.flatMap((side) => {
      const cost = rows[item[side] ?? -1]?.cost;
      return cost?.delta && cost.delta > 0 === (side === 'new') ? cost : [];
    });
  };
  return items.map(costsOn).map((costs) => {
    const sum = costs.reduce((total, { delta }) => total + (delta ?? 0), 0);
    const standsOut = costs.some(({ significant, delta }) => significant && Math.abs(sum) > Math.abs(delta!) / 2);
    return standsOut ? sum : 0;
  });
}

export function deltasColumn(grid: Grid): Line[] {
  const cells = deltasOf(grid).map((delta) =>
    styled(directionStyle(delta), delta ? signed(delta, grid.format.text) : ''),
  );
  return aligned(`Δ ${grid.format.title}`, cells);
}

export function barsColumn(grid: Grid): Line[] {
  const deltas = deltasOf(grid);
  const ofRows = deltas.map((delta, line) => (grid.items[line]!.kind === 'code' ? delta : 0));
  const largest = ofRows.reduce((most, delta) => Math.max(most, Math.abs(delta)), 0);
  const bars = ofRows.map((delta) => styled(directionStyle(delta), bar(Math.abs(delta) / largest, BAR_CELLS)));
  const width = widest(bars);
  return [[], ...bars].map((line) => padded(line, width));
}

export function labelsColumn(grid: Grid, sides: readonly SideName[]): Line[] {
  const shown = shownOn(grid, sides);
  const targets = new Set(shown.map((it) => it?.cell.jump));
  return aligned(
    '',
    shown.map((it) => (it ? styled(targets.has(it.row) ? 'target' : 'dim', it.cell.label) : [])),
  );
}

export function arrowsColumn(grid: Grid, sides: readonly SideName[]): Line[] {
  const lineOf = (side: SideName): Map<number | null, number> =>
    new Map(
      grid.items.flatMap((item, line) => (item.kind === 'code' && item[side] !== null ? [[item[side], line]] : [])),
    );
  const lines = { base: lineOf('base'), new: lineOf('new') };
  const jumps = shownOn(grid, sides).flatMap((shown, from): Jump[] => {
    // Where both sides share one column, the base's half of a changed jump would only repeat the new one's arrow.
    const to =
      shown && (shown.side === sides[0] || !shown.view.new) ? lines[shown.side].get(shown.cell.jump) : undefined;
    return to === undefined ? [] : [{ from, to }];
  });
  return aligned('', drawArrows(layOutArrows(jumps, grid.items.length, LANES), grid.items.length));
}

export function codeColumn(grid: Grid, sides: readonly SideName[]): Line[] {
  const cells = shownOn(grid, sides).map((shown, line) => {
    const item = grid.items[line]!;
    if (item.kind === 'fold') return foldLine(item.rows, sides);
    if (item.kind === 'loop') return loopLine(item.loop, sides);
    if (item.kind === 'text') return sides.map((side) => item[side]).find((text) => text.length > 0) ?? [];
    if (!shown) return [];
    const { side, view, cell } = shown;
    const note = view.note && (side === 'new' || !view.new) ? `◂ ${view.note}` : '';
    return joined([cell.code, styled('note', note), cell.remarks], plain('  '));
  });
  return [[], ...cells];
}

/** The room that a side's instructions need, without their remarks. */
export function leastCodeWidth(grid: Grid, side: SideName): number {
  return shownOn(grid, [side]).reduce((most, shown) => {
    const code = shown?.cell.code ?? [];
    const named = shown?.cell.named;
    return Math.max(most, named ? Math.min(LEAST_CALL_WIDTH, widthOf(code)) : widthOf(code));
  }, LEAST_CALL_WIDTH);
}

function foldLine(rows: readonly DiffRow[], sides: readonly SideName[]): Line {
  const own = rows.filter((row) => sides.some((side) => row[side] !== null));
  if (own.length === 0) return [];
  const counts = countsLine(own, true).map(({ text }) => text);
  return styled('dim', `⋯ ${plural(own.length, 'instruction')}${counts.length > 0 ? `, ${counts.join('')}` : ''}`);
}
