import {
  bothSides,
  type Comparison,
  type FunctionChange,
  type Pair,
  SIDES,
  type Side,
} from '../../model/comparison.ts';
import type { ReportOptions } from '../../model/report-options.ts';
import { fateLine, originsText } from '../diff/changes.ts';
import { costFormatOf, costsLine, deltaLine } from '../diff/costs.ts';
import { shownDiffRows } from '../diff/folding.ts';
import { ABREAST, itemsOf } from '../diff/items.ts';
import { diffRowsOf } from '../diff/rows.ts';
import { diffSectionsOf } from '../diff/sections.ts';
import { chosenChanges, requireChange } from '../diff/selection.ts';
import { failuresOf, pairSummaryOf } from '../diff/summary.ts';
import { intervalText, ratioText, timeText, verdictsTable } from '../diff/verdict.ts';
import { joined, plain, textOf } from '../segments.ts';
import type { ComparisonPage, PageChange, PageDiff, PageDiffCell, PageDiffRow, PagePair } from './comparison-types.ts';
import { pageFailureOf } from './report.ts';
import { rounded, TextPool } from './texts.ts';

export function comparisonPageOf(comparison: Comparison, options: ReportOptions): ComparisonPage {
  requireChange(comparison, options);
  return {
    kind: 'comparison',
    labels: comparison.labels,
    marginPercent: comparison.marginPercent,
    cases: verdictsTable(comparison),
    pairs: comparison.pairs.map((pair) => pagePairOf(comparison, pair, options)),
    failures: failuresOf(comparison).map(pageFailureOf),
  };
}

function timesOf(side: Side): PagePair['times'][number] {
  const timing = side.times.length === 1 ? side.profile.benchmark?.timing : null;
  const interval = { low: timing?.low ?? null, high: timing?.high ?? null };
  const median = side.nsPerOp === null ? null : { value: side.nsPerOp, ...interval, text: timeText(side) };
  return { median, processes: side.times };
}

function pagePairOf(comparison: Comparison, pair: Pair, options: ReportOptions): PagePair {
  const summary = pairSummaryOf(comparison, pair, options);
  const blamed = pair.findings.map((finding) => pair.functions[finding.function ?? -1]);
  const chosen = new Set([...chosenChanges(pair, options), ...blamed]);
  const laidOut = pair.functions.map((change) => (chosen.has(change) ? diffOf(pair, change, options) : null));
  const { ratio } = pair;
  return {
    ...summary,
    outcome: pair.verdict,
    ratio: ratio && { ...ratio, text: `${ratioText(ratio.value)} ${intervalText(ratio)}`.trim() },
    times: SIDES.flatMap((side) => (pair[side] ? timesOf(pair[side]) : [])),
    unit: pair.base && pair.new ? costFormatOf(pair).title : '',
    findings: pair.findings.map((finding, index) => ({
      ...summary.findings[index]!,
      function: finding.function,
      rows: finding.instructions.map((row) => laidOut[finding.function!]!.lineOf[row]!),
      main: true,
    })),
    changes: laidOut.map((it, index) => it && pageChangeOf(pair, pair.functions[index]!, it.diff)),
    featured: diffSectionsOf(pair, { ...options, all: false }).map(({ change }) => pair.functions.indexOf(change)),
  };
}

function pageChangeOf(pair: Pair, change: FunctionChange, diff: PageDiff): PageChange {
  const format = costFormatOf(pair);
  return {
    name: change.name,
    origins: originsText(change),
    costs: textOf(costsLine(change.cost, format)),
    delta: deltaLine(change.cost, format),
    fate: fateLine(change),
    diff: diff.rows.length > 0 ? diff : null,
  };
}

/** `lineOf` gives the line of each of the change's rows. */
function diffOf(pair: Pair, change: FunctionChange, options: ReportOptions): { diff: PageDiff; lineOf: number[] } {
  const wordRow = diffRowsOf(pair, change, options.syntax);
  const views = change.rows.map((_, row) => wordRow(row));
  const items = itemsOf({ heading: [], change, shown: null }, (row) => views[row]!, ABREAST);
  const slots = items.filter((item) => item.kind === 'code');
  const lineOf: number[] = [];
  slots.forEach((slot, line) => {
    for (const side of SIDES) if (slot[side] !== null) lineOf[slot[side]] = line;
  });

  const warm = shownDiffRows(change, Infinity);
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
        caption: textOf(cell.caption) || undefined,
        note: ((side === 'new' || !view.new) && view.note) || undefined,
      };
    });
    const shown = SIDES.flatMap((side) => views[slot[side] ?? -1]?.[side] ?? []);
    const deltas = own.map((row) => views[row]!.delta);
    return {
      ...cells,
      delta: pool.line(joined(deltas, plain(' '))),
      heat: rounded(Math.max(...shown.map(({ heat }) => heat))) || undefined,
      caption: cells.new?.caption ?? cells.base?.caption,
      gapBefore: shown.some(({ gapBefore }) => gapBefore) || undefined,
      warm: options.all || warm.size === 0 || own.some((row) => warm.has(row)) || undefined,
    };
  });
  return { diff: { ...pool.texts, rows }, lineOf };
}
