import type { Comparison, Pair } from '../../model/comparison.ts';
import type { ReportOptions } from '../../model/report-options.ts';
import { diffLines } from '../../view/diff/layout.ts';
import { diffSectionsOf } from '../../view/diff/sections.ts';
import { pairsShown } from '../../view/diff/selection.ts';
import { failuresOf, pairSummaryOf } from '../../view/diff/summary.ts';
import { verdictsTable } from '../../view/diff/verdict.ts';
import { joined, plain, type Segment, styled } from '../../view/segments.ts';
import { boundedCode, boundedTable, failureText, findingsList, paragraphs, RANK } from '../markdown/blocks.ts';
import { fitComment, type Part } from '../markdown/budget.ts';
import { codeText, collapsed, lineText, noteText } from '../markdown/syntax.ts';

export function render(comparison: Comparison, options: ReportOptions): string {
  const several = comparison.pairs.length > 1;
  return fitComment([
    { rank: RANK.results, text: several ? boundedTable(verdictsTable(comparison)) : '' },
    ...failuresOf(comparison).map((failure) => ({ rank: RANK.results, text: failureText(failure) })),
    ...pairsShown(comparison, options).flatMap((pair) => pairParts(comparison, pair, options)),
  ]);
}

function pairParts(comparison: Comparison, pair: Pair, options: ReportOptions): Part[] {
  const summary = pairSummaryOf(comparison, pair, options);
  // Markdown has no colours to make the verdict stand out.
  const verdict = summary.verdict.map((segment, at): Segment => (at === 0 ? { ...segment, style: 'strong' } : segment));
  const sides = summary.sides.rows.map(({ cells }) => joined(cells, plain(' ')));
  const headline: Part = {
    rank: RANK.headline,
    text: paragraphs([
      `### ${codeText(summary.title)}`,
      [verdict, ...sides, styled('dim', summary.platform)].map(lineText).filter(Boolean).join('<br>\n'),
      findingsList(summary.findings),
      boundedTable(summary.functions),
      ...summary.notes.map(noteText),
    ]),
  };
  // Each line of a unified diff starts with its mark, so GitHub colours the edits.
  const diffs = diffSectionsOf(pair, options).map((section, rank) => ({
    rank: RANK.listing + rank,
    text: collapsed(lineText(section.heading), boundedCode(diffLines(pair, section, options.syntax, null), 'diff')),
    needs: headline,
  }));
  return [headline, ...diffs];
}
