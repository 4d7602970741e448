// The kernel's symbol table as /proc/kallsyms prints it: `ffffffffc0a01230 t ext4_read\t[ext4]`. It lists every
// function but no sizes, so each reaches to the next symbol.
import { type Address, addressFromHex } from '../../model/address.ts';
import { type Range, RangeIndex } from './ranges.ts';

/** A longer stretch is a gap between modules, where code may since have been loaded. */
const MAX_FUNCTION_BYTES = 128 * 1024;
const LINE = /^\w+ ([tTwW]) (\S+)(?:\t\[(\S+)\])?/;
/** These mark a boundary or padding, and share their address with a function or with no code at all. */
const MARKER = /^(_[se]?(init)?text|__\w+_(start|end|begin))$/;

export class Kallsyms {
  private readonly text: Buffer;
  private readonly lineStarts: number[] = [];
  private readonly index: RangeIndex;

  constructor(text: Buffer) {
    this.text = text;
    const addresses: number[] = [];
    for (let at = 0; at + 17 < text.length; at = text.indexOf(10, at) + 1 || text.length) {
      const address = (hexWord(text, at) | 0) * 2 ** 32 + hexWord(text, at + 8);
      // Per-CPU variables are listed as small positive offsets.
      if (text[at + 16] !== 32 || address >= 0) continue;
      this.lineStarts.push(at);
      addresses.push(address);
    }
    this.index = new RangeIndex(Float64Array.from(addresses), new Float64Array(addresses.length));
  }

  covering(address: Address): Range | null {
    const start = this.index.startBefore(address);
    const size = this.index.startAfter(address) - start;
    return size <= MAX_FUNCTION_BYTES && this.functionsAt(start).length > 0 ? { start, size } : null;
  }

  /** For the start of a range that `covering` gave. */
  symbolAt(start: Address): { name: string; module: string | null } {
    const [, , name, module] = this.functionsAt(start).at(-1)!;
    return { name: name!, module: module ?? null };
  }

  addressOf(name: string): Address | null {
    const end = this.text.indexOf(` ${name}\n`);
    const digits = this.text.toString('latin1', Math.max(0, end - 18), Math.max(0, end - 2));
    return /^[0-9a-f]{16}$/.test(digits) ? addressFromHex(digits) : null;
  }

  private functionsAt(start: Address): RegExpExecArray[] {
    return Array.from(this.index.idsStartingAt(start), (id) => {
      const at = this.lineStarts[id]!;
      return LINE.exec(this.text.toString('latin1', at, at + 640));
    }).filter((match): match is RegExpExecArray => match !== null && !MARKER.test(match[2]!));
  }
}

function hexWord(text: Buffer, at: number): number {
  let value = 0;
  for (let index = at; index < at + 8; index++) value = (value << 4) | ((text[index]! & 15) + (text[index]! >> 6) * 9);
  return value >>> 0;
}
