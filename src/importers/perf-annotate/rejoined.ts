import { registerNamed } from '../../isa/index.ts';
import type { Arch } from '../../model/operation.ts';
import { PREFIX as ANY_PREFIX, archOf, startsWithDirectBranch } from '../shared/assembly.ts';
import { RECORDING_HEADER, STDIO_HEADER } from './headers.ts';
import { POSITION } from './source.ts';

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
    if (STDIO_HEADER.test(part) || /\d : [0-9a-f]+: /.test(part)) yield* part.split(STDIO_BREAK);
    else yield* splitStdio2(part);
  }
}

// … 0.00 : 1149: test %esi,%esi : 19 ././sum.c:9 0.00 : 1157: mov $0x0,%ecx
const STDIO_BREAK =
  / ?-{20,} ?|(?<!\d[.,]\d\d) (?=(?:\d+[.,]\d\d ){1,32}: [0-9a-f]+: |\d+ : [0-9a-f]+: )| (?=:(?: |$)(?![0-9a-f]+: ))/;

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
  const words = rest.split(' ').filter(Boolean);
  const splitter = new RowSplitter(words, archOf(words.slice(0, 1000).map((text) => ({ text }))) ?? 'x64', counted);
  for (let at = 0, end = 0; at < words.length; at = end) {
    end = splitter.endOfRow(at);
    yield words.slice(at, end).join(' ').replaceAll(GLUE, ' ');
  }
}

const MNEMONIC = /^[a-z][a-z0-9.]*$/;
const PREFIX = new RegExp(`^(?:${ANY_PREFIX.source})$`);
/** Instructions that may have no operand. */
const BARE =
  /^(?:\(bad\)|\.\.\.|ret[a-z]*|nop[lw]?|leaveq?|int3|hlt|ud2|pause|syscall|cpuid|rdtscp?|[lms]fence|vzero(?:upper|all)|endbr\d\d|c(?:lt[qd]|qt?o|dqe?|wde?|wt[ld]|bw|btw|l[cd]|mc)|st[cd]|[ls]ahf|p(?:ush|op)f[qd]?|xgetbv|xend|xtest|emms|(?:movs|stos|lods|scas|cmps)[bwlq]|isb|yield|wf[ei]|sevl?|(?:pac|aut)i[ab](?:sp|z)|xpaclri|clrex|csdb|bti)$/;
/** Instructions whose operand is a plain word. */
const WORD_TAKER = /^(?:dmb|dsb|bti|\.[a-z]+)$/;
/** Words inside an operand that more must follow. */
const UNFINISHED = /,$|^(?:[a-z]*word|t?byte|ptr|bcst|mul|ls[lr]|asr|ror|msl)$/i;
const MAX_WORDS_IN_ROW = 200;

/** The function or the line that objdump names before a run of instructions. */
function isPlace(word: string): boolean {
  return word.endsWith('():') || POSITION.test(word);
}

/** Finds the rows in the words of a `--stdio2` listing. An unsampled row starts with nothing but its mnemonic. */
class RowSplitter {
  readonly #words: readonly string[];
  readonly #arch: Arch;
  readonly #value: RegExp;

  constructor(words: readonly string[], arch: Arch, counted: boolean) {
    this.#words = words;
    this.#arch = arch;
    this.#value = counted ? /^\d+$/ : /^\d{1,3}[.,]\d\d$/;
  }

  endOfRow(start: number): number {
    const limit = Math.min(this.#words.length, start + MAX_WORDS_IN_ROW);
    let at = start;
    while (at < limit && this.#isMarker(at)) at++;
    if (at === start && isPlace(this.#word(at))) return at + (this.#word(at + 1) === '(discriminator' ? 3 : 1);
    if (at === start && !this.#startsInstruction(at)) return this.#endOfProse(at + 1, limit);
    while (at + 1 < limit && PREFIX.test(this.#word(at)) && MNEMONIC.test(this.#word(at + 1))) at++;
    const first = this.#word(at++);
    if (at >= limit) return limit;
    const direct = this.#isDirectBranch(at - 1);
    if (direct || WORD_TAKER.test(first) ? !BARE.test(first) || /^(c|j|jc)$/.test(this.#word(at)) : this.#isOperand(at))
      at = this.#endOfOperands(at, limit);
    else if (!BARE.test(first) && !PREFIX.test(first)) return this.#endOfProse(at, limit);
    const named = direct && !/^(?:#?0x)?[0-9a-f]+$/.test(this.#word(at - 1));
    if (/^(?:#|\/\/)$/.test(this.#word(at))) return this.#endOfProse(at + 2, limit);
    return named || this.#word(at).startsWith('<') ? this.#endOfProse(at, limit) : at;
  }

  #word(at: number): string {
    return this.#words[at] ?? '';
  }

  /** A percentage, a label or an arrow. */
  #isMarker(at: number): boolean {
    const word = this.#word(at);
    return this.#value.test(word) || /^(?:[0-9a-f]+:|[←-↓│])$/.test(word);
  }

  #isDirectBranch(at: number): boolean {
    return startsWithDirectBranch(this.#arch, this.#words.slice(at, at + 4).join(' '));
  }

  #isOperand(at: number): boolean {
    const word = this.#word(at);
    if (this.#isMarker(at) || BARE.test(word) || isPlace(word)) return false;
    return /^[%$*#[({\d-]|,/.test(word) || UNFINISHED.test(word) || registerNamed(this.#arch, word) !== null;
  }

  #startsInstruction(at: number): boolean {
    const word = this.#word(at);
    if (BARE.test(word) || PREFIX.test(word) || WORD_TAKER.test(word)) return true;
    if (!MNEMONIC.test(word) || /^(?:void|const|class|valuetype|new)$/.test(word)) return false;
    return this.#isOperand(at + 1) || this.#isDirectBranch(at);
  }

  #endOfOperands(first: number, limit: number): number {
    let depth = 0;
    for (let at = first; at < limit; at++) {
      const word = this.#word(at);
      depth += word.replace(/[^[({<]/g, '').length - word.replace(/[^\])}>]/g, '').length;
      const next = this.#word(at + 1);
      if (depth <= 0 && !UNFINISHED.test(word) && !/^(?:ptr|bcst)$/i.test(next) && !/^(?:#\d|\{[kz%1r])/.test(next))
        return at + 1;
      if (/^(?:\d{1,3}[.,]\d\d|[←-↓])$/.test(next)) return at + 1;
    }
    return limit;
  }

  /** Of a symbol, a comment or source. */
  #endOfProse(from: number, limit: number): number {
    let at = from;
    while (at < limit && !this.#isMarker(at) && !this.#startsInstruction(at) && !isPlace(this.#word(at))) at++;
    return Math.min(at, limit);
  }
}
