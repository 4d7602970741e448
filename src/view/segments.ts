import type { Token } from '../model/operation.ts';

/** What a piece of text is. Each front end gives it a colour. */
export type Style =
  | Token['kind']
  | 'strong'
  | 'dim'
  | 'arrow'
  | 'loop'
  | 'source'
  | 'comment'
  | 'note'
  | 'warning'
  | 'warm'
  | 'hot'
  | 'added'
  | 'removed'
  | 'changed';

/** Its text is raw: whoever writes it out escapes it. */
export interface Segment {
  style: Style;
  text: string;
  /** A register's family. */
  family?: string;
  /** A bar's length from 0 to 1, for a front end that can draw it better than in characters. */
  fraction?: number;
}

export type Line = Segment[];

export function styled(style: Style, text: string): Line {
  return text ? [{ style, text }] : [];
}

export function plain(text: string): Line {
  return styled('text', text);
}

export function textOf(pieces: readonly { text: string }[]): string {
  return pieces.map(({ text }) => text).join('');
}

export function widthOf(line: Line): number {
  return line.reduce((sum, { text }) => sum + text.length, 0);
}

const DOT = ' · ';

/** Joins the parts that are not empty. */
export function joined(parts: readonly Line[], separator: Line = styled('dim', DOT)): Line {
  return parts.filter((part) => part.length > 0).flatMap((part, index) => (index > 0 ? [...separator, ...part] : part));
}

export function padded(line: Line, width: number, align: 'left' | 'right' = 'left'): Line {
  const padding = plain(' '.repeat(Math.max(0, width - widthOf(line))));
  return align === 'left' ? [...line, ...padding] : [...padding, ...line];
}

/** Cuts a line that is too long, and ends it in an ellipsis. */
export function clipped(line: Line, width: number | null): Line {
  if (width === null || textOf(line).trimEnd().length <= width) return line;
  const kept: Line = [];
  let room = Math.max(0, width - 1);
  for (const segment of line) {
    if (segment.text.length > room) return [...kept, { ...segment, text: `${segment.text.slice(0, room)}…` }];
    kept.push(segment);
    room -= segment.text.length;
  }
  return kept;
}

/** Breaks a line at spaces. The lines after the first start with `indent` spaces. */
export function wrapped(line: Line, width: number | null, indent = 0): Line[] {
  if (width === null) return [line];
  const lines: Line[] = [[]];
  let used = 0;
  for (const segment of line) {
    for (const word of segment.text.split(/(?<= )(?=\S)/)) {
      if (used > indent && used + word.trimEnd().length > width) {
        lines.push(plain(' '.repeat(indent)));
        used = indent;
      }
      const current = lines.at(-1)!;
      const last = current.at(-1);
      if (last?.style === segment.style) last.text += word;
      else current.push({ ...segment, text: word });
      used += word.length;
    }
  }
  return lines;
}

/** Like `wrapped` for a line that `joined` made, but it breaks between the parts where it can. */
export function flowed(line: Line, width: number | null, indent = 0): Line[] {
  if (width === null) return [line];
  const parts: Line[] = [[]];
  for (const segment of line) {
    if (segment.text === DOT) parts.push([]);
    else parts.at(-1)!.push(segment);
  }
  const lines = [parts.shift()!];
  for (const part of parts) {
    if (widthOf(lines.at(-1)!) + DOT.length + widthOf(part) <= width) lines.push(joined([lines.pop()!, part]));
    else lines.push([...plain(' '.repeat(indent)), ...part]);
  }
  return lines.flatMap((each) => wrapped(each, width, indent));
}
