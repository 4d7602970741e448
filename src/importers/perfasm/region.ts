import { type Address, addressFromHex } from '../../model/address.ts';
import type { UnreadLines } from '../shared/reader.ts';
import type { Columns } from './columns.ts';

/** A line that starts with an address, and the comments under it. */
export interface Row {
  columns: Columns;
  /** Null in hotasm's own output, for a profile that had none. */
  address: Address | null;
  code: string;
  comments: string;
  /** It is the first of its method or stub. */
  first: boolean;
  number: number;
}

// ││↗ 0x00007fe418240c4c: vmovq %xmm0,%r9 ;*ladd    Arrows that lost their encoding may be any sign.
export const ADDRESS_ROW = /^[^0-9A-Za-z;#<[]*0x([0-9a-f]{1,16}|\?+):(?: |$)/;
const GUTTER = /^[^!->@-{}~]*/;
/** Where line breaks were lost, a row ends in the arrows of the next. */
export const TRAILING_GUTTER = /(?<![ ←-╿])[ ←-╿]+$/;
// 48 89 fe movq %rdi, %rsi    (Zing)
const RAW_BYTES = /^(?:[0-9a-f]{2} )+(?=[a-z(.])/;
/** Not the semicolon of `lock; add` or of a descriptor. */
const COMMENT_START = /(?<![!-~]);|;(?=\*| [-{])/;
// 448b 5608 | 49bb 0000 | 0000 0800    (no hsdis)
const HEX_DUMP = /^(?:[0-9a-f]{4}){1,2}(?: [0-9a-f]{2,8}| \|)+$/;
/** What the VM prints between instructions: headers, rules, its log's XML, and its tables of sections. */
const VM_TEXT =
  /^(?:[#<[]|[-=]{4}|\.\.\.$|\d+\.\d+: |(?:Decoding|Compiled method|Loaded disassembler|Call tree|Encoded|ImmutableOopMap|Register\w*|Argument|OopMapSet|offset:|pc offsets?:) ?|\d+: caller_index|.*\[0x[0-9a-f]+, ?0x[0-9a-f]+[[\]])/;
const CODE_START = /^# ?\{method\}|\[0x[0-9a-f]+, 0x[0-9a-f]+[[\]] \(?\d+ bytes/;

/** One "Hottest Region" as it was printed. */
export class RegionText {
  heading: string | null = null;
  rows: Row[] = [];
  total: Columns | null = null;
  /** Why it has no rows, where the file says so. */
  notice: 'too-big' | 'hex' | null = null;
  #atStart = false;
  #before = '';
  /** Prose counts as unread only once a row follows it: until then it may be the page around the listing. */
  #prose: [text: string, number: number][] = [];

  /** Whether the line was a row. */
  read(columns: Columns, line: string, number: number, unread: UnreadLines): boolean {
    const address = ADDRESS_ROW.exec(line);
    if (address) return this.#readRow(columns, address, number, unread);
    const text = line.replace(GUTTER, '');
    const last = this.rows.at(-1);
    if (text.startsWith(';')) {
      if (last) last.comments += ` ${text}`;
    } else if (text.includes('region is too big')) this.notice = 'too-big';
    else if (columns.values.length > 0) unread.add(line, number);
    else if (VM_TEXT.test(text)) {
      this.#atStart ||= CODE_START.test(text);
      if (text.startsWith('[Verified Entry Point]')) this.#before = `;${text} `;
    } else if (text && this.#prose.length < 1000) this.#prose.push([text, number]);
    return false;
  }

  /** Called at the rule that closes it. */
  close(unread: UnreadLines): void {
    for (const prose of this.#prose.splice(0)) unread.add(...prose);
  }

  #readRow(columns: Columns, address: RegExpExecArray, number: number, unread: UnreadLines): boolean {
    if (this.heading === null && this.rows.length === 0) this.#prose = [];
    this.close(unread);
    const text = address.input.slice(address[0].length);
    const split = text.search(COMMENT_START);
    const code = (split < 0 ? text : text.slice(0, split)).replace(TRAILING_GUTTER, '').replace(RAW_BYTES, '');
    if (HEX_DUMP.test(code)) this.notice = 'hex';
    // Without hsdis, and at the end of Zing's methods, an address may stand alone.
    if (!code && columns.values.length === 0) return false;
    this.rows.push({
      columns,
      address: address[1]!.startsWith('?') ? null : addressFromHex(address[1]!),
      code,
      comments: this.#before + (split < 0 ? '' : text.slice(split)),
      first: this.#atStart,
      number,
    });
    [this.#atStart, this.#before] = [false, ''];
    return true;
  }
}
