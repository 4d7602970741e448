import { findingsOf } from '../analysis/findings/index.ts';
import { requireMatch } from '../analysis/selection.ts';
import type { FailedCase } from '../model/benchmark.ts';
import type { Profile, Report } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { sectionsOf } from '../view/sections.ts';
import { clipped, joined, type Line, padded, plain, styled, wrapped } from '../view/segments.ts';
import { breakdownLine } from '../view/summary/breakdowns.ts';
import { casesTable } from '../view/summary/cases.ts';
import type { FindingText } from '../view/summary/findings.ts';
import { profilesShown, type Summary, summaryOf } from '../view/summary/index.ts';
import { type Table, tableLines } from '../view/table.ts';
import { paint } from '../view/terminal.ts';

/** Lines that stand together; a blank line parts one from the next. */
type Paragraph = Line[];

/** Rules and prose stop here on a wider terminal. */
const PAGE_WIDTH = 110;

export function render(report: Report, options: ReportOptions): string {
  requireMatch(report.profiles, options);
  const several = report.profiles.length + report.failures.length > 1;
  const cases = several ? casesTable(report.profiles) : null;
  const paragraphs = [
    // Not cut to the terminal, since every column is a result.
    cases ? tableParagraph(cases, null) : [],
    ...report.failures.map(failureParagraph),
    ...profilesShown(report, options).flatMap((profile) => profileParagraphs(profile, options, several)),
  ];
  const filled = paragraphs.filter((paragraph) => paragraph.length > 0);
  return filled.map((paragraph) => paint(paragraph, options.color)).join('\n');
}

function failureParagraph({ name, message }: FailedCase): Paragraph {
  const lines = message.trimEnd().split(/\r?\n/);
  return [[...styled('warning', 'Failed '), ...styled('strong', name)], ...lines.map((line) => plain(`  ${line}`))];
}

function profileParagraphs(profile: Profile, options: ReportOptions, ruled: boolean): Paragraph[] {
  const { width } = options;
  const prose = width && Math.min(width, PAGE_WIDTH);
  const findings = findingsOf(profile);
  const summary = summaryOf(profile, findings, options);
  const notes = summary.notes.flatMap((note) => wrapped([...styled('dim', '  • '), ...plain(note)], prose, 4));
  return [
    [
      ...(ruled ? [styled('dim', '━'.repeat(prose ?? PAGE_WIDTH))] : []),
      ...titleLines(summary, prose ?? PAGE_WIDTH),
      ...summary.account.flatMap((line) => wrapped(line, width)),
    ],
    summary.functions.rows.length > 0 ? tableLines(summary.functions, width) : [plain('  No samples.')],
    summary.breakdowns.flatMap((breakdown) => {
      const title = `${breakdown.title}  `;
      return wrapped([...styled('strong', title), ...breakdownLine(breakdown)], width, title.length);
    }),
    ...summary.tables.map((table) => tableParagraph(table, width)),
    titled('Findings', findingLines(summary.findings, prose)),
    titled('Notes', notes),
    ...sectionsOf(profile, findings, options).map((section) => [clipped(section.heading, width), ...section.lines()]),
  ];
}

/** The platform stands at the right edge, or below a title that leaves it no room. */
function titleLines({ title, platform }: Summary, width: number): Line[] {
  const [name, rest] = [styled('strong', title), styled('dim', platform)];
  if (title.length + platform.length + 4 <= width) return [[...padded(name, width - platform.length), ...rest]];
  return [name, rest].filter((line) => line.length > 0);
}

function titled(title: string, lines: Line[]): Paragraph {
  return lines.length > 0 ? [styled('strong', title), ...lines] : [];
}

function tableParagraph(table: Table, width: number | null): Paragraph {
  return table.rows.length > 0 ? titled(table.title, tableLines(table, width)) : [];
}

function findingLines(findings: readonly FindingText[], width: number | null): Line[] {
  const indent = findings.reduce((most, { share }) => Math.max(most, share.length), 0) + 4;
  return findings.flatMap(({ share, kind, place, message }) => [
    [
      ...padded(styled('strong', `${share}  `), indent, 'right'),
      ...joined([styled('note', kind), styled('dim', place)]),
    ],
    ...wrapped(plain(' '.repeat(indent) + message), width, indent),
  ]);
}
