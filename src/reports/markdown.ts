import { findingsOf } from '../analysis/findings/index.ts';
import { requireMatch } from '../analysis/selection.ts';
import type { Profile, Report } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { sectionsOf } from '../view/sections.ts';
import { styled } from '../view/segments.ts';
import { breakdownLine } from '../view/summary/breakdowns.ts';
import { casesTable } from '../view/summary/cases.ts';
import { profilesShown, summaryOf } from '../view/summary/index.ts';
import { boundedCode, boundedTable, failureText, findingsList, paragraphs, RANK } from './markdown/blocks.ts';
import { fitComment, type Part } from './markdown/budget.ts';
import { codeText, collapsed, lineText, noteText } from './markdown/syntax.ts';

export function render(report: Report, options: ReportOptions): string {
  requireMatch(report.profiles, options);
  const several = report.profiles.length > 0 && report.profiles.length + report.failures.length > 1;
  return fitComment([
    { rank: RANK.results, text: several ? boundedTable(casesTable(report.profiles)) : '' },
    ...report.failures.map((failure) => ({ rank: RANK.results, text: failureText(failure) })),
    ...profilesShown(report, options).flatMap((profile) => profileParts(profile, { ...options, width: null }, several)),
  ]);
}

function profileParts(profile: Profile, options: ReportOptions, amongCases: boolean): Part[] {
  const findings = findingsOf(profile);
  const summary = summaryOf(profile, findings, options, amongCases);
  const headline = paragraphs([
    `### ${codeText(summary.title)}`,
    [...summary.account, styled('dim', summary.platform)].map(lineText).filter(Boolean).join('<br>\n'),
    boundedTable(summary.functions),
    summary.breakdowns
      .map((breakdown) => `**${breakdown.title}:** ${lineText(breakdownLine(breakdown))}`)
      .join('<br>\n'),
    findingsList(summary.findings),
    ...summary.notes.map(noteText),
  ]);
  const parts: Part[] = [
    { rank: RANK.headline, text: headline },
    ...summary.tables.map((table) => ({ rank: RANK.detail, text: collapsed(table.title, boundedTable(table)) })),
  ];
  for (const [rank, section] of sectionsOf(profile, findings, options).entries()) {
    parts.push({ rank: RANK.listing + rank, text: collapsed(lineText(section.heading), boundedCode(section.lines())) });
  }
  // A case's sections would be read as the previous case's without its headline.
  return parts.map((part, index) => (index > 0 ? { ...part, needs: parts[0] } : part));
}
