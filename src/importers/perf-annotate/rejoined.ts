import { RECORDING_HEADER, STDIO_HEADER } from './headers.ts';
import { rowsIn } from './row-splitter.ts';

// … push rbp mov rbp,rsp 7.12 mov esi,eax ↓ je 107 …
const SEVERAL_ROWS = /[a-z\])>] (?:\d{1,3}[.,]\d\d|[←-↓]|\d+ : [0-9a-f]+:) [a-z\d←-↓:]|\d [←-↓] [a-z].{0,200} [←-↓] /;
const HEADING = new RegExp(
  `(?=${uncaptured(RECORDING_HEADER)}|${uncaptured(STDIO_HEADER)}|# Profile: |Sorted summary )`,
);

function uncaptured({ source }: RegExp): string {
  return source.replace(/(?<!\\)\((?!\?)/g, '(?:');
}

/** Whether a line is several whose breaks were lost. */
export function isJoined(line: string): boolean {
  const header = RECORDING_HEADER.exec(line);
  return header ? line.includes('() ', header.index) : SEVERAL_ROWS.test(line) || /-{20} ?:/.test(line);
}

/** Puts the line breaks back. */
export function* splitJoined(text: string): Generator<string> {
  for (const part of text.split(HEADING)) {
    if (STDIO_HEADER.test(part) || /\d : [0-9a-f]+: /.test(part)) yield* splitStdio(part);
    else yield* splitStdio2(part);
  }
}

// … 0.00 : 1149: test %esi,%esi : 19 ././sum.c:9 0.00 : 1157: mov $0x0,%ecx
const STDIO_BREAK =
  / ?-{20,} ?|(?<!\d[.,]\d\d) (?=(?:\d+[.,]\d\d ){1,32}: [0-9a-f]+: |\d+ : [0-9a-f]+: )| (?=:(?: |$)(?![0-9a-f]+: ))/;

function* splitStdio(part: string): Generator<string> {
  const lines = part.split(STDIO_BREAK);
  const last = lines.pop()!;
  yield* lines;
  // The last instruction runs on into whatever followed the listing.
  const columns = /^.*? : [0-9a-f]+: /.exec(last)?.[0];
  if (!columns) return yield last;
  const [code = ''] = rowsIn(last.slice(columns.length), false);
  yield* [columns + code, last.slice(columns.length + code.length)];
}

// sum() /usr/bin/sum Percent Disassembly of section .text: 0000000000001149 <sum>:
const SYMBOL_LINE = /^ ?(.{1,4000}?)\(\) ([^ (]+?)(?: ?(Percent|Samples|Period)\b| |$)/;
const SECTION = /^ ?Disassembly of section \S+ (?:([0-9a-f]{8,16}) ?(?:<.{0,4000}?>)?>?:)?/;
/** Stands for the spaces inside the function's own symbol, which its jumps and calls may name. */
const GLUE = '\0';

function* splitStdio2(part: string): Generator<string> {
  const header = RECORDING_HEADER.exec(part);
  let rest = part.slice(header?.[0].length);
  if (!header && /^(# Profile: |Sorted summary )/.test(part)) return yield part;
  let counted = false;
  if (header) {
    yield header[0];
    const [named, symbol, path, unit] = SYMBOL_LINE.exec(rest) ?? [];
    if (named) yield* [`${symbol}() ${path}`, unit ?? ''];
    rest = rest.slice(named?.length);
    const [section, address] = SECTION.exec(rest) ?? [];
    if (address) yield `${address} :`;
    rest = rest.slice(section?.length);
    if (symbol) rest = rest.replaceAll(symbol, () => symbol.replaceAll(' ', GLUE));
    counted = unit === 'Samples' || unit === 'Period';
  }
  for (const row of rowsIn(rest, counted)) yield row.replaceAll(GLUE, ' ');
}
