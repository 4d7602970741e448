import { disposable } from '../analysis/disposable.ts';
import { findingsOf } from '../analysis/findings/index.ts';
import { requireMatch } from '../analysis/selection.ts';
import type { Profile, Report } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { sectionsOf } from '../view/sections.ts';
import { clipped, flowed, plain, styled } from '../view/segments.ts';
import { breakdownLine } from '../view/summary/breakdowns.ts';
import { casesTable } from '../view/summary/cases.ts';
import { profilesShown, summaryOf } from '../view/summary/index.ts';
import { tableLines } from '../view/table.ts';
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
} from './text/paragraphs.ts';

export function render(report: Report, options: ReportOptions): string {
  return [...pieces(report, options)].join('');
}

/** A piece for each profile. */
export function* pieces(report: Report, options: ReportOptions): Generator<string> {
  requireMatch(report.profiles, options);
  const several = report.profiles.length + report.failures.length > 1;
  const cases = several ? casesTable(report.profiles) : null;
  const paragraphs = [
    // Not cut to the terminal, since every column is a result.
    cases ? tableParagraph(cases, null) : [],
    ...report.failures.map(failureParagraph),
  ];
  const opening = paintParagraphs(paragraphs, options.color);
  yield opening;
  for (const [index, profile] of profilesShown(report, options).entries()) {
    const page = paintParagraphs(profileParagraphs(disposable(profile), options, several), options.color);
    yield opening || index > 0 ? `\n${page}` : page;
  }
}

function profileParagraphs(profile: Profile, options: ReportOptions, ruled: boolean): Paragraph[] {
  const { width } = options;
  const prose = width && Math.min(width, PAGE_WIDTH);
  const findings = findingsOf(profile);
  const summary = summaryOf(profile, findings, options, ruled);
  return [
    [
      ...(ruled ? [styled('dim', '━'.repeat(prose ?? PAGE_WIDTH))] : []),
      ...titleLines(summary, prose ?? PAGE_WIDTH),
      ...summary.account.flatMap((line) => flowed(line, width)),
    ],
    summary.functions.rows.length > 0 ? tableLines(summary.functions, width) : [plain('  No samples.')],
    summary.breakdowns.flatMap((breakdown) => {
      const title = `${breakdown.title}  `;
      return flowed([...styled('strong', title), ...breakdownLine(breakdown)], width, title.length);
    }),
    titled('Findings', findingLines(summary.findings, prose)),
    ...summary.tables.map((table) => tableParagraph(table, width)),
    notesParagraph(summary.notes, prose),
    ...sectionsOf(profile, findings, options).map((section) => [clipped(section.heading, width), ...section.lines()]),
  ];
}
