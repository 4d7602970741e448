import { findingsOf } from '../analysis/findings/index.ts';
import { requireMatch } from '../analysis/selection.ts';
import type { FailedCase } from '../model/benchmark.ts';
import type { Profile, Report } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { sectionsOf } from '../view/sections.ts';
import { styled, widthOf } from '../view/segments.ts';
import { breakdownLine } from '../view/summary/breakdowns.ts';
import { casesTable } from '../view/summary/cases.ts';
import type { FindingText } from '../view/summary/findings.ts';
import { profilesShown, summaryOf } from '../view/summary/index.ts';
import type { Table } from '../view/table.ts';
import { COMMENT_LIMIT, fitComment, type Part } from './markdown/budget.ts';
import { codeText, collapsed, escapeText, fenced, lineText, tableText } from './markdown/syntax.ts';

// What gets room first. Each case's hottest listing comes before any case's second.
const RANK = { results: 0, headline: 1, detail: 2, listing: 3 };
/** No one table or listing takes more of the comment. */
const LARGEST_PART = COMMENT_LIMIT / 2;
const FAILURE_LINES = 30;
const MOST_FINDINGS = 20;

export function render(report: Report, options: ReportOptions): string {
  requireMatch(report.profiles, options);
  const several = report.profiles.length > 0 && report.profiles.length + report.failures.length > 1;
  return fitComment([
    { rank: RANK.results, text: several ? boundedTable(casesTable(report.profiles)) : '' },
    ...report.failures.map((failure) => ({ rank: RANK.results, text: failureText(failure) })),
    ...profilesShown(report, options).flatMap((profile) => profileParts(profile, { ...options, width: null })),
  ]);
}

function failureText({ name, message }: FailedCase): string {
  return `**Failed:** ${codeText(name)}\n\n${fenced(message.trimEnd().split('\n', FAILURE_LINES).join('\n'))}`;
}

function profileParts(profile: Profile, options: ReportOptions): Part[] {
  const findings = findingsOf(profile);
  const summary = summaryOf(profile, findings, options);
  const headline = paragraphs([
    `### ${codeText(summary.title)}`,
    [...summary.account, styled('dim', summary.platform)].map(lineText).filter(Boolean).join('<br>\n'),
    boundedTable(summary.functions),
    summary.breakdowns
      .map((breakdown) => `**${breakdown.title}:** ${lineText(breakdownLine(breakdown))}`)
      .join('<br>\n'),
    summary.findings.slice(0, MOST_FINDINGS).map(findingItem).join('\n'),
    ...summary.notes.map((note) => `> ${escapeText(note)}`),
  ]);
  const parts: Part[] = [
    { rank: RANK.headline, text: headline },
    ...summary.tables.map((table) => ({ rank: RANK.detail, text: collapsed(table.title, boundedTable(table)) })),
  ];
  for (const [rank, section] of sectionsOf(profile, findings, options).entries()) {
    const lines = section.lines();
    const kept = firstThatFit(lines, (line) => widthOf(line) + 1);
    if (kept.length < lines.length) kept.push(styled('dim', `⋯ ${lines.length - kept.length} more lines`));
    parts.push({ rank: RANK.listing + rank, text: collapsed(lineText(section.heading), fenced(kept)) });
  }
  // A case's sections would be read as the previous case's without its headline.
  return parts.map((part, index) => (index > 0 ? { ...part, needs: parts[0] } : part));
}

function findingItem({ share, kind, message, place }: FindingText): string {
  return `- **${escapeText(`${share} ${kind}`)}**${place ? ` in ${codeText(place)}` : ''}: ${escapeText(message)}`;
}

function boundedTable(table: Table): string {
  const rows = firstThatFit(table.rows, ({ cells }) => cells.map(lineText).join(' | ').length);
  const rest = table.rows.length - rows.length;
  return rows.length > 0 ? paragraphs([tableText({ ...table, rows }), rest > 0 ? `_⋯ ${rest} more rows_` : '']) : '';
}

function firstThatFit<T>(items: readonly T[], sizeOf: (item: T) => number): T[] {
  let room = LARGEST_PART;
  const over = items.findIndex((item) => {
    room -= sizeOf(item);
    return room < 0;
  });
  return items.slice(0, over < 0 ? undefined : over);
}

function paragraphs(texts: string[]): string {
  return texts.filter(Boolean).join('\n\n');
}
