import type { Comparison, Pair } from '../../model/comparison.ts';
import type { ReportOptions } from '../../model/report-options.ts';
import { diffLines } from '../../view/diff/layout.ts';
import { diffSectionsOf } from '../../view/diff/sections.ts';
import { pairsShown } from '../../view/diff/selection.ts';
import { failuresOf, pairSummaryOf } from '../../view/diff/summary.ts';
import { verdictsTable } from '../../view/diff/verdict.ts';
import { styled, wrapped } from '../../view/segments.ts';
import { tableLines } from '../../view/table.ts';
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
    summary.functions.rows.length > 0 ? tableLines(summary.functions, width) : [],
    notesParagraph(summary.notes, prose),
    ...diffSectionsOf(pair, options).map((section) => [
      ...wrapped(section.heading, width, 2),
      ...diffLines(pair, section, syntax, width),
    ]),
  ];
}
