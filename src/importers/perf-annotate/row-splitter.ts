import { registerNamed } from '../../isa/index.ts';
import type { Arch } from '../../model/operation.ts';
import { PREFIX as ANY_PREFIX, archOf, startsWithDirectBranch } from '../shared/assembly.ts';
import { POSITION } from './source.ts';

/** The rows of a `--stdio2` listing that lost its line breaks. `counted` says that its columns hold whole numbers. */
export function* rowsIn(text: string, counted: boolean): Generator<string> {
  const words = text.split(' ').filter(Boolean);
  const arch = archOf(words.slice(0, 1000).map((word) => ({ text: word }))) ?? 'x64';
  const numbers = [
    counted ? /\d+/ : null,
    / (?:[0-9a-f]{2} ){3}[a-z]{3}/.test(text) ? /[0-9a-f]{2}/ : null,
    /[0-9a-f]+:/,
  ];
  const splitter = new RowSplitter(
    words,
    arch,
    new RegExp(`^(?:${numbers.flatMap((it) => it?.source ?? []).join('|')})$`),
  );
  for (let at = 0, end = 0; at < words.length; at = end) {
    end = splitter.endOfRow(at);
    yield words.slice(at, end).join(' ');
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
/** The first word of a first operand: a size, or what an arm64 prefetch or system instruction names. */
const KEYWORD = /^(?:[a-z]*word|t?byte|p(?:ld|st|li)l\d[a-z]+,|\w+_el\d,|(?:zva|[cgi]+va[cpu]|fp[cs]r|nzcv),)$/i;
const PERCENT = /^\d{1,3}[.,]\d\d$/;
const SURE_MARKER = /^(?:\d{1,3}[.,]\d\d|[←-↓│])$/;
/** How an operand starts, and a word of source does not. */
const OPERAND = /^(?:[%$][\w-]|\*[%(\d-]|#[\d-]|\[[a-z\d]|\(,?%|\{[vz]\d|-?\d|[c-gs]s:|[\w.@+]+,[%$])/;
const MAX_WORDS_IN_ROW = 200;
const MAX_MARKERS = 20;

/** The function or the line that objdump names before a run of instructions. */
function isPlace(word: string): boolean {
  return word.endsWith('():') || POSITION.test(word);
}

/** Finds the rows in the words of a `--stdio2` listing. An unsampled row starts with nothing but its mnemonic. */
class RowSplitter {
  readonly #words: readonly string[];
  readonly #arch: Arch;
  /** A label, a count or a raw byte. Source has such words too, so they are markers only before an instruction. */
  readonly #number: RegExp;

  constructor(words: readonly string[], arch: Arch, number: RegExp) {
    this.#words = words;
    this.#arch = arch;
    this.#number = number;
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
    let next = at;
    while (next < at + MAX_MARKERS && this.#number.test(this.#word(next))) next++;
    return SURE_MARKER.test(this.#word(next))
      ? next === at || !PERCENT.test(this.#word(next))
      : next > at && this.#startsInstruction(next, false);
  }

  #isDirectBranch(at: number): boolean {
    return startsWithDirectBranch(this.#arch, this.#words.slice(at, at + 4).join(' '));
  }

  #isOperand(at: number, beforeMarker = true): boolean {
    const word = this.#word(at);
    if (SURE_MARKER.test(word) || (beforeMarker && this.#isMarker(at)) || BARE.test(word) || isPlace(word))
      return false;
    return OPERAND.test(word) || KEYWORD.test(word) || registerNamed(this.#arch, /^\w*/.exec(word)![0]) !== null;
  }

  #startsInstruction(at: number, beforeMarker = true): boolean {
    const word = this.#word(at);
    if (BARE.test(word) || PREFIX.test(word) || WORD_TAKER.test(word)) return true;
    if (!MNEMONIC.test(word) || /^(?:void|const|class|valuetype|new|case|return)$/.test(word)) return false;
    return this.#isOperand(at + 1, beforeMarker) || this.#isDirectBranch(at);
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
