import type { Comparison, Pair } from '../../model/comparison.ts';
import type { ReportOptions } from '../../model/report-options.ts';
import { diffLines } from '../../view/diff/layout.ts';
import { diffSectionsOf } from '../../view/diff/sections.ts';
import { pairsShown } from '../../view/diff/selection.ts';
import { failuresOf, pairSummaryOf } from '../../view/diff/summary.ts';
import { verdictsTable } from '../../view/diff/verdict.ts';
import { clipped, styled, widthOf, wrapped } from '../../view/segments.ts';
import { type Table, tableLines, tableOf } from '../../view/table.ts';
import {
  failureParagraph,
  findingLines,
  notesParagraph,
  PAGE_WIDTH,
  type Paragraph,
  paintParagraphs,
  tableParagraph,
  titled,
  titleLines,
} from '../text/paragraphs.ts';

export function render(comparison: Comparison, options: ReportOptions): string {
  const several = comparison.pairs.length > 1;
  const paragraphs = [
    // Not cut to the terminal, since every column is a result.
    several ? tableParagraph(verdictsTable(comparison), null) : [],
    ...failuresOf(comparison).map(failureParagraph),
    ...pairsShown(comparison, options).flatMap((pair) => pairParagraphs(comparison, pair, options, several)),
  ];
  return paintParagraphs(paragraphs, options.color);
}

function pairParagraphs(comparison: Comparison, pair: Pair, options: ReportOptions, ruled: boolean): Paragraph[] {
  const { width, syntax } = options;
  const prose = width && Math.min(width, PAGE_WIDTH);
  const summary = pairSummaryOf(comparison, pair, options);
  return [
    [
      ...(ruled ? [styled('dim', '━'.repeat(prose ?? PAGE_WIDTH))] : []),
      ...titleLines(summary, prose ?? PAGE_WIDTH),
      ...wrapped(summary.verdict, width),
      ...tableLines(summary.sides, width),
    ],
    titled('Findings', findingLines(summary.findings, prose)),
    functionLines(summary.functions, width),
    notesParagraph(summary.notes, prose),
    ...diffSectionsOf(pair, options).map((section) => [
      ...wrapped(section.heading, width, 2).map((line) => clipped(line, width)),
      ...diffLines(pair, section, syntax, width),
    ]),
  ];
}

/** On a narrow terminal the bars give way, and then the sources, before a name is cut. */
function functionLines(table: Table, width: number | null): Paragraph {
  if (table.rows.length === 0) return [];
  const spare = [
    table.columns.findIndex(({ bars }) => bars),
    table.columns.findIndex(({ title }) => title === 'source'),
  ];
  const without = (count: number): Table => {
    const dropped = spare.slice(0, count);
    const rows = table.rows.map(({ cells }) => ({
      cells: cells.map((cell, at) => (dropped.includes(at) ? [] : cell)),
    }));
    return tableOf(table.title, table.columns, rows);
  };
  const fits = (candidate: Table): boolean => widthOf(tableLines(candidate, null)[0]!) <= (width ?? Infinity);
  return tableLines([table, without(1)].find(fits) ?? without(2), width);
}
