// Branches and PC-relative addresses are a few fixed bit patterns, so finding them needs no disassembler.
import type { Address } from '../../model/address.ts';
import type { Flow } from '../../model/operation.ts';
import type { Step, Use } from '../architecture.ts';

const NOP = 0xd503201f;
const PAGE_BYTES = 4096;

/** The signed field of `width` bits that starts at bit `low`. */
function signedField(word: number, low: number, width: number): number {
  return (word << (32 - low - width)) >> (32 - width);
}

function plain(flow: Flow, use: Use = 'none', at = 0, bytes = 0): Step {
  return { length: 4, flow, kind: 'plain', use, at, bytes };
}

function literalLoad(word: number, offset: number): Step {
  const distance = 4 * signedField(word, 5, 19);
  const size = word >>> 30;
  if (word & (1 << 26)) return plain('next', 'constant', offset + distance, 4 << size);
  // V8 opens a literal pool with a load into xzr, whose distance is the size of what follows.
  if ((word & 31) === 31 && size === 1 && distance > 0) return { ...plain('trap'), kind: 'pool', length: distance + 4 };
  return size === 3 ? plain('next') : plain('next', 'literal', offset + distance, size === 1 ? 8 : 4);
}

/** The instruction `word` at `offset` of the function at `address`. */
export function stepOfWord(word: number, offset: number, address: Address): Step {
  const matches = (mask: number, value: number): boolean => (word & mask) >>> 0 === value;
  if (word === NOP) return { ...plain('next'), kind: 'padding' };
  if (matches(0x7c000000, 0x14000000))
    return plain(word >>> 31 ? 'call' : 'jump', 'target', offset + 4 * signedField(word, 0, 26));
  if (matches(0xff000000, 0x54000000) || matches(0x7e000000, 0x34000000))
    return plain('branch', 'target', offset + 4 * signedField(word, 5, 19));
  if (matches(0x7e000000, 0x36000000)) return plain('branch', 'target', offset + 4 * signedField(word, 5, 14));
  if (matches(0xfedf0000, 0xd61f0000)) return plain(word & (1 << 21) ? 'call' : 'jump', 'indirect');
  if (matches(0xffff0000, 0xd65f0000) || word === 0xd69f03e0) return plain('return');
  if (matches(0xffe0001f, 0xd4200000) || matches(0xffe0001f, 0xd4400000)) return { ...plain('trap'), kind: 'padding' };
  if (matches(0x3b000000, 0x18000000)) return literalLoad(word, offset);
  if (matches(0x1f000000, 0x10000000)) {
    const distance = 4 * signedField(word, 5, 19) + ((word >>> 29) & 3);
    const page = Math.floor((address + offset) / PAGE_BYTES) + distance;
    return word >>> 31
      ? plain('next', 'pointer', page * PAGE_BYTES - address)
      : plain('next', 'address', offset + distance);
  }
  // movz and movk on a 64-bit register.
  if (matches(0xdf800000, 0xd2800000)) return plain('next', 'pointer');
  // ldr of a vector or floating-point register, with an unsigned offset.
  if (matches(0x3f400000, 0x3d400000)) return plain('next', 'vector-load');
  if (word >>> 16 === 0) return { ...plain('trap'), kind: 'odd' };
  // Three of the sixteen top-level groups hold nothing that compilers emit.
  const group = (word >>> 25) & 15;
  return group < 2 || group === 3 || word >>> 24 === 0xff ? { ...plain('next'), kind: 'odd' } : plain('next');
}
