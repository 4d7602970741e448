import picocolors from 'picocolors';
import { printable } from './printable.ts';
import type { Line, Style } from './segments.ts';

const { bold, dim, blue, cyan, green, magenta, red, yellow } = picocolors.createColors(true);

// The terminal's own palette, so that it suits light and dark themes. No meaning rests on red against green.
const COLORS: Record<Style, ((text: string) => string) | null> = {
  text: null,
  mnemonic: null,
  register: cyan,
  number: null,
  target: magenta,
  keyword: dim,
  strong: bold,
  dim,
  arrow: dim,
  loop: blue,
  source: green,
  comment: dim,
  note: yellow,
  warning: (text) => bold(yellow(text)),
  warm: yellow,
  hot: (text) => bold(red(text)),
  added: yellow,
  removed: blue,
  changed: magenta,
};

/** Lines as text for a terminal or a file, each with its line break. All text goes through `printable`. */
export function paint(lines: readonly Line[], color: boolean): string {
  return lines.map((line) => `${paintLine(line, color).trimEnd()}\n`).join('');
}

function paintLine(line: Line, color: boolean): string {
  let painted = '';
  for (const { style, text } of line) {
    const safe = printable(text);
    painted += (color && safe.trim() && COLORS[style]?.(safe)) || safe;
  }
  return painted;
}
