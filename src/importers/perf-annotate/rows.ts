import { type Address, addressFromHex } from '../../model/address.ts';
import { MAX_EVENTS } from '../shared/limits.ts';
import { decimal } from '../shared/lines.ts';

/** A line of a listing with its spaces squeezed. */
export interface Line {
  text: string;
  number: number;
}

/** A line of a listing, taken apart. */
export interface Row {
  /** One for each event; none where the line has no samples. */
  values: number[];
  /** The number before the colon: an address in `--stdio`, an offset in `--stdio2`. */
  label: Address | null;
  /** `→` marks a jump or call out of the function. */
  leaves: boolean;
  /** The length of the raw bytes, with `--asm-raw`. */
  length: number | null;
  text: string;
  /** `--stdio2` prints an unsampled instruction just as it prints a line of source. */
  kind: 'instruction' | 'source' | 'either';
  number: number;
}

// 48.69 : 116c: add $0x4,%rax    Old versions put the source line first: sum.c:10 48.69 : 116c: add $0x4,%rax
export const STDIO_ROW = /^(?:\S+:\d+ )?((?:\d+(?:[.,]\d+)? ){1,32}): ([0-9a-f]{1,16}): ?(.*)$/;
// : 13 for (int i = 0; i < count; i++) {    The number is not reliably the line's.
const STDIO_SOURCE = /^:(?: \d+(?= |$))?(?: |$)/;
// 0.20 14: ↓ je 5a    0.20 │14:┌─→mov    Any other sign may be an arrow that lost its encoding.
const STDIO2_ROW = /^([^!-~]*)(?:([0-9a-f]{1,16}):(?![!-~]))?([^!->@-~]*)(.*)$/;
const PERCENTS = /^(?:\d{1,3}[.,]\d\d(?![!-~]) ?)+/;
const COUNTS = /^(?:\d+(?![!-~]) ?)+/;
// 48 8d 34 b7 lea (%rdi,%rsi,4),%rsi    d65f03c0 ret
const RAW_BYTES = /^(?:(?:[0-9a-f]{2} )+|[0-9a-f]{8} )(?=[a-z(.{])/;
const ARROW = /[←-↓?]/;

/** The text of a line of source in the `--stdio` layout; other lines as they are. */
export function withoutSourceColumn(text: string): string {
  return text.replace(STDIO_SOURCE, '');
}

export function hasPercent({ text }: Line): boolean {
  return PERCENTS.test(text);
}

export function rowOf({ text, number }: Line, counted: boolean): Row {
  const stdio = STDIO_ROW.exec(text);
  if (stdio) {
    const label = addressFromHex(stdio[2]!);
    return { values: valuesOf(stdio[1]!), label, leaves: false, ...codeOf(stdio[3]!), kind: 'instruction', number };
  }
  if (STDIO_SOURCE.test(text))
    return {
      values: [],
      label: null,
      leaves: false,
      length: null,
      text: withoutSourceColumn(text),
      kind: 'source',
      number,
    };

  const values = (counted ? COUNTS : PERCENTS).exec(text)?.[0] ?? '';
  const [, before = '', label, after = '', code = ''] = STDIO2_ROW.exec(text.slice(values.length)) ?? [];
  const marked = values !== '' || (code !== '' && (label !== undefined || ARROW.test(before + after)));
  return {
    values: valuesOf(values),
    label: label === undefined ? null : addressFromHex(label),
    // The full-screen view also draws ─→ at the destination of the selected jump.
    leaves: /(^|[^─])→/.test(before + after),
    ...codeOf(code),
    kind: marked ? 'instruction' : 'either',
    number,
  };
}

function valuesOf(text: string): number[] {
  return text ? text.trim().split(' ', MAX_EVENTS).map(decimal) : [];
}

function codeOf(text: string): Pick<Row, 'text' | 'length'> {
  const bytes = RAW_BYTES.exec(text)?.[0];
  return { text: text.slice(bytes?.length), length: bytes ? bytes.replaceAll(' ', '').length / 2 : null };
}
