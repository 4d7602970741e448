// Markdown as GitHub reads it. Users' text is only ever put where it cannot become markup, a link or a mention.
import { printable, printableLines } from '../../view/printable.ts';
import { clipped, type Line, plain, textOf } from '../../view/segments.ts';
import type { Table } from '../../view/table.ts';
import { paint } from '../../view/terminal.ts';

/** Longer names and messages are cut, so that no one of them can use up a comment. */
const LONGEST_TEXT = 600;
const LONGEST_CODE_LINE = 200;

function oneLine(text: string): string {
  return printable(textOf(clipped(plain(text), LONGEST_TEXT))).trim();
}

/** Text for a paragraph, heading, table cell or HTML element. */
export function escapeText(text: string): string {
  // GitHub finds mentions, references, emoji and addresses after it has decoded entities; a word joiner parts them.
  return oneLine(text)
    .replace(/#(?=\d)|\bGH-(?=\d)|@(?=\w)|:(?=\/\/|[\w+-]+:)|www(?=\.)/gi, '$&\u2060')
    .replace(/[&<>`*_[\]|\\~$\u2060]|^[-+=#]|(?<=^\d+)[.)](?= )/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A name in code type, safe in the same places. */
export function codeText(text: string): string {
  return text.trim() ? `<code>${escapeText(text)}</code>` : '';
}

/** A note as a quotation, with the commands that it puts between backticks in code type. */
export function noteText(note: string): string {
  return `> ${escapeText(note).replace(/&#96;(.+?)&#96;/g, '<code>$1</code>')}`;
}

/** A line of segments, with its emphasis. */
export function lineText(line: Line): string {
  const pieces = line.map(({ style, text }) => {
    const escaped = style === 'target' || style === 'source' ? codeText(text) : escapeText(text);
    const strong = escaped && (style === 'strong' || style === 'warning');
    return `${text.startsWith(' ') ? ' ' : ''}${strong ? `<b>${escaped}</b>` : escaped}${text.endsWith(' ') ? ' ' : ''}`;
  });
  return pieces.join('').replace(/ +/g, ' ').trim();
}

/** Without the title and the bars. */
export function tableText({ columns, rows }: Table): string {
  const row = (cells: string[]): string => `| ${cells.filter((_, index) => !columns[index]!.bars).join(' | ')} |`;
  return [
    row(columns.map(({ title }) => escapeText(title))),
    row(columns.map(({ align }) => (align === 'right' ? '--:' : ':--'))),
    ...rows.map(({ cells }) => row(cells.map(lineText))),
  ].join('\n');
}

/** A code block whose fence is longer than any run of backticks inside it. */
export function fenced(content: readonly Line[] | string, language = 'text'): string {
  const lines = typeof content === 'string' ? printableLines(content).split('\n').map(plain) : content;
  const body = paint(
    lines.map((line) => clipped(line, LONGEST_CODE_LINE)),
    false,
  );
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${body}${fence}`;
}

/** A collapsed section. Both arguments are Markdown already. */
export function collapsed(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}
