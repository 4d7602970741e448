import { type Comparison, type FunctionChange, type Pair, SIDES, type Side } from '../../model/comparison.ts';
import type { ReportOptions } from '../../model/report-options.ts';
import { fateLine, originsText } from '../diff/changes.ts';
import { costFormatOf, costsLine, deltaLine } from '../diff/costs.ts';
import { diffSectionsOf } from '../diff/sections.ts';
import { chosenChanges, requireChange } from '../diff/selection.ts';
import { failuresOf, pairSummaryOf } from '../diff/summary.ts';
import { intervalText, ratioText, timeText, verdictsTable } from '../diff/verdict.ts';
import { textOf } from '../segments.ts';
import type { ComparisonPage, PageChange, PageDiff, PagePair } from './comparison-types.ts';
import { diffOf } from './diff.ts';
import { pageFailureOf } from './report.ts';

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
