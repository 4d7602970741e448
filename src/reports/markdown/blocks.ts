// The parts of a comment that profiles and comparisons share.
import type { FailedCase } from '../../model/benchmark.ts';
import { type Line, styled, widthOf } from '../../view/segments.ts';
import type { FindingText } from '../../view/summary/findings.ts';
import type { Table } from '../../view/table.ts';
import { COMMENT_LIMIT } from './budget.ts';
import { codeText, escapeText, fenced, lineText, tableText } from './syntax.ts';

// What gets room first. Each case's hottest listing comes before any case's second.
export const RANK = { results: 0, headline: 1, detail: 2, listing: 3 };
/** No one table or listing takes more of the comment. */
const LARGEST_PART = COMMENT_LIMIT / 2;
const FAILURE_LINES = 30;
const MOST_FINDINGS = 20;

export function findingsList(findings: readonly FindingText[]): string {
  return findings.slice(0, MOST_FINDINGS).map(findingItem).join('\n');
}

export function boundedCode(lines: readonly Line[], language?: string): string {
  const kept = firstThatFit(lines, (line) => widthOf(line) + 1);
  if (kept.length < lines.length) kept.push(styled('dim', `⋯ ${lines.length - kept.length} more lines`));
  return fenced(kept, language);
}

export function failureText({ name, message }: FailedCase): string {
  return `**Failed:** ${codeText(name)}\n\n${fenced(message.trimEnd().split('\n', FAILURE_LINES).join('\n'))}`;
}

function findingItem({ share, kind, message, place }: FindingText): string {
  return `- **${escapeText(`${share} ${kind}`)}**${place ? ` in ${codeText(place)}` : ''}: ${escapeText(message)}`;
}

export function boundedTable(table: Table): string {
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

export function paragraphs(texts: string[]): string {
  return texts.filter(Boolean).join('\n\n');
}
