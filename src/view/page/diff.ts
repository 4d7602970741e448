import { bothSides, type FunctionChange, type LoopChange, type Pair, SIDES } from '../../model/comparison.ts';
import type { ReportOptions } from '../../model/report-options.ts';
import { type CostFormat, costFormatOf, deltaLine } from '../diff/costs.ts';
import { shownDiffRows } from '../diff/folding.ts';
import { ABREAST, itemsOf } from '../diff/items.ts';
import { loopLine, loopsByRow } from '../diff/loops.ts';
import { diffRowsOf } from '../diff/rows.ts';
import { joined, plain, textOf } from '../segments.ts';
import type { PageDiff, PageDiffCell, PageDiffRow } from './comparison-types.ts';
import { rounded, TextPool } from './texts.ts';

/** `lineOf` gives the line of each of the change's rows. */
export function diffOf(
  pair: Pair,
  change: FunctionChange,
  options: ReportOptions,
): { diff: PageDiff; lineOf: number[] } {
  const wordRow = diffRowsOf(pair, change, options.syntax);
  const views = change.rows.map((_, row) => wordRow(row));
  const items = itemsOf({ heading: [], change, shown: null }, (row) => views[row]!, ABREAST);
  const slots = items.filter((item) => item.kind === 'code');
  const lineOf: number[] = [];
  slots.forEach((slot, line) => {
    for (const side of SIDES) if (slot[side] !== null) lineOf[slot[side]] = line;
  });

  const warm = shownDiffRows(change, Infinity);
  const loops = loopsByRow(change.loops);
  const format = costFormatOf(pair);
  const pool = new TextPool();
  const rows = slots.map((slot): PageDiffRow => {
    const own = [...new Set(SIDES.flatMap((side) => slot[side] ?? []))];
    const cells = bothSides((side): PageDiffCell | undefined => {
      const view = views[slot[side] ?? -1];
      const cell = view?.[side];
      if (!cell) return undefined;
      return {
        change: view.change,
        label: cell.label,
        code: pool.line(cell.code)!,
        remarks: pool.line(cell.remarks),
        cost: cell.cost[0],
        jump: lineOf[cell.jump ?? -1],
        chain: pool.chain(cell.scopes),
        note: ((side === 'new' || !view.new) && view.note) || undefined,
      };
    });
    const shown = SIDES.flatMap((side) => views[slot[side] ?? -1]?.[side] ?? []);
    const loop = own.flatMap((row) => loops.get(row) ?? []).at(-1);
    const deltas = own.map((row) => views[row]!.delta);
    return {
      ...cells,
      delta: pool.line(joined(deltas, plain(' '))),
      heat: rounded(Math.max(...shown.map(({ heat }) => heat))) || undefined,
      caption: loop && textOf(loopLine(loop)),
      loop: loop && pageLoopOf(loop, format),
      gapBefore: shown.some(({ gapBefore }) => gapBefore) || undefined,
      warm: options.all || warm.size === 0 || own.some((row) => warm.has(row)) || undefined,
    };
  });
  return { diff: { ...pool.texts, rows }, lineOf };
}

function pageLoopOf(loop: LoopChange, format: CostFormat): PageDiffRow['loop'] {
  const sides = bothSides((side) => {
    const cost = loop[side] && loop.cost[side];
    return { text: textOf(loopLine(loop, [side])), cost: cost ? format.text(cost) : '' };
  });
  return { ...sides, delta: deltaLine(loop.cost, format) };
}
