// The parts of a terminal report that profiles and comparisons share.
import type { FailedCase } from '../../model/benchmark.ts';
import { joined, type Line, padded, plain, styled, wrapped } from '../../view/segments.ts';
import type { FindingText } from '../../view/summary/findings.ts';
import { type Table, tableLines } from '../../view/table.ts';
import { paint } from '../../view/terminal.ts';

/** Lines that stand together; a blank line parts one from the next. */
export type Paragraph = Line[];

/** Rules and prose stop here on a wider terminal. */
export const PAGE_WIDTH = 110;

export function paintParagraphs(paragraphs: readonly Paragraph[], color: boolean): string {
  const filled = paragraphs.filter((paragraph) => paragraph.length > 0);
  return filled.map((paragraph) => paint(paragraph, color)).join('\n');
}

export function failureParagraph({ name, message }: FailedCase): Paragraph {
  const lines = message.trimEnd().split(/\r?\n/);
  return [[...styled('warning', 'Failed '), ...styled('strong', name)], ...lines.map((line) => plain(`  ${line}`))];
}

/** The platform stands at the right edge, or below a title that leaves it no room. */
export function titleLines({ title, platform }: { title: string; platform: string }, width: number): Line[] {
  const [name, rest] = [styled('strong', title), styled('dim', platform)];
  if (title.length + platform.length + 4 <= width) return [[...padded(name, width - platform.length), ...rest]];
  return [name, rest].filter((line) => line.length > 0);
}

export function titled(title: string, lines: Line[]): Paragraph {
  return lines.length > 0 ? [styled('strong', title), ...lines] : [];
}

export function tableParagraph(table: Table, width: number | null): Paragraph {
  return table.rows.length > 0 ? titled(table.title, tableLines(table, width)) : [];
}

export function findingLines(findings: readonly FindingText[], width: number | null): Line[] {
  const indent = findings.reduce((most, { share }) => Math.max(most, share.length), 0) + 4;
  return findings.flatMap(({ share, kind, place, message }) => [
    [
      ...padded(styled('strong', `${share}  `), indent, 'right'),
      ...joined([styled('note', kind), styled('dim', place)]),
    ],
    ...wrapped(plain(' '.repeat(indent) + message), width, indent),
  ]);
}

export function notesParagraph(notes: readonly string[], width: number | null): Paragraph {
  const lines = notes.flatMap((note) => wrapped([...styled('dim', '  • '), ...plain(note)], width, 4));
  return titled('Notes', lines);
}
