import { check } from './memory.ts';

/** Reads HotSpot's variable-length numbers: up to five bytes, in base 64, of which a low one ends the number. */
export class CompressedStream {
  position = 0;
  readonly #bytes: Uint8Array;
  /** Since Java 20 each byte is one higher, so that none is zero. */
  readonly #bias: number;

  constructor(bytes: Uint8Array, feature: number) {
    this.#bytes = bytes;
    this.#bias = feature >= 20 ? 1 : 0;
  }

  byte(): number {
    const byte = this.#bytes[this.position++];
    check(byte !== undefined, 'a compressed stream');
    return byte;
  }

  unsigned(): number {
    let sum = 0;
    for (let index = 0, weight = 1; ; index++, weight *= 64) {
      const byte = this.byte();
      sum += (byte - this.#bias) * weight;
      if (byte < 192 || index === 4) return sum;
    }
  }

  signed(): number {
    const value = this.unsigned();
    return (value >>> 1) ^ -(value & 1);
  }
}

/** Pairs of a bytecode index and the line that starts there, in no order. */
export function readLineTable(stream: CompressedStream): [number, number][] {
  const table: [number, number][] = [];
  let [bci, line] = [0, 0];
  for (let byte = stream.byte(); byte !== 0; byte = stream.byte()) {
    bci += byte === 0xff ? stream.signed() : byte >> 3;
    line += byte === 0xff ? stream.signed() : byte & 7;
    table.push([bci, line]);
  }
  return table;
}
