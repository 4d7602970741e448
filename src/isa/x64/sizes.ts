// The sizes that follow from a mnemonic and its registers. AT&T text has no other source for them.
import type { Operand, Register } from '../../model/operation.ts';
import { wordSet } from '../spelling.ts';

const LETTER_BYTES: Readonly<Record<string, number>> = { b: 1, w: 2, d: 4, q: 8 };
const FLOAT_BYTES: Readonly<Record<string, number>> = { h: 2, s: 4, d: 8 };
const CONVERTED_BYTES: Readonly<Record<string, number>> = {
  ph: 2,
  phx: 2,
  bf16: 2,
  w: 2,
  ps: 4,
  psx: 4,
  dq: 4,
  pi: 4,
  pd: 8,
  qq: 8,
};

export const SHIFTS = wordSet('shl shr sar rol ror rcl rcr');

/** They take an address, or a block of state, and not a value of some size. */
export const UNSIZED =
  /^(lea|prefetch\w*|clflush\w*|clwb|cldemote|invlpg|f?x(save|rstor)\w*|f\w*(env|save|rstor)|\w*tile\w*|[ls][gi]dt|movdir64b)$/;

/** The size of the one element that a scalar operation on vector registers works on, or null for any other. */
function scalarBytes(name: string): number | null {
  const float = /^cvtt?s([hsd])2/.exec(name) ?? /^(?!p|broadcast|cvt).*s([hsd])$/.exec(name);
  if (float) return FLOAT_BYTES[float[1]!]!;
  const integer = /^(?:mov|pinsr|pextr)([bwdq])$/.exec(name);
  if (integer) return LETTER_BYTES[integer[1]!]!;
  if (/^mov[lh]p[sd]$/.test(name)) return 8;
  return /^(insertps|extractps|cvtu?si2s[hsd])$/.test(name) ? 4 : null;
}

/** The element sizes of a packed conversion's source and destination. */
function conversion(name: string): [number, number] | null {
  const integer = /^pmov(?:[sz]x|u?s)?([bwdq])([bwdq])$/.exec(name);
  if (integer) return [LETTER_BYTES[integer[1]!]!, LETTER_BYTES[integer[2]!]!];
  const float = /^cvt(?:t|ne)?u?(p[hsdi]|[dq]q|w)2u?(\w+)$/.exec(name);
  const to = float && CONVERTED_BYTES[float[2]!];
  return to ? [CONVERTED_BYTES[float[1]!]!, to] : null;
}

function vectorMemoryBytes(name: string, operands: readonly Operand[], width: number): number | null {
  const scalar = scalarBytes(name);
  if (scalar) return scalar;
  if (/^p?(broadcast(s[sd]|[bwdq])$|gather|scatter)/.test(name)) return elementOf(name).bytes;
  const part = /^(?:broadcast|insert|extract)[if](?:128|(\d\d)x(\d))$/.exec(name);
  if (part) return part[1] ? (Number(part[1]) * Number(part[2])) / 8 : 16;
  if (name === 'movddup' && width === 16) return 8;
  if (/^ps(ll|rl|ra)[wdq]$/.test(name) && operands.at(-1)?.kind === 'memory') return Math.min(width, 16);
  const sizes = conversion(name);
  if (!sizes) return width;
  const [from, to] = sizes;
  if (from <= to) return (width * from) / to;
  if (operands[0]?.kind === 'memory') return (width * to) / from;
  return width > 16 ? 64 : null;
}

function widestVector(operands: readonly Operand[]): number {
  let width = 0;
  for (const operand of operands)
    if (operand.kind === 'register' && operand.register.kind === 'vector')
      width = Math.max(width, operand.register.bytes!);
  return width;
}

export function firstGeneral(operands: readonly Operand[]): Register | null {
  for (const operand of operands)
    if (operand.kind === 'register' && operand.register.kind === 'general') return operand.register;
  return null;
}

function withoutVex(mnemonic: string): string {
  return mnemonic[0] === 'v' ? mnemonic.slice(1) : mnemonic;
}

/** The size of the memory operand, were it not a broadcast. Null where only a suffix or keyword can tell. */
export function impliedMemoryBytes(mnemonic: string, operands: readonly Operand[]): number | null {
  const name = withoutVex(mnemonic);
  const width = widestVector(operands);
  if (/^cvtt?pd2(ps|dq|pi)$/.test(mnemonic)) return 16;
  if (width) return vectorMemoryBytes(name, operands, width);
  if (/^(cvt|fpclasss)/.test(name)) return scalarBytes(name);
  if (name.startsWith('kmov')) return LETTER_BYTES[name[4]!] ?? null;
  if (name.startsWith('set')) return 1;
  if (/^(push|pop|call|jmp|cmpxchg8b)$/.test(name)) return 8;
  if (/^(movsxd|ldmxcsr|stmxcsr)$/.test(name)) return 4;
  if (/^f(ldcw|n?st[cs]w)$/.test(name)) return 2;
  if (name === 'cmpxchg16b') return 16;
  if (SHIFTS.has(name) || /^(mov[sz]x|crc32)$/.test(name)) return null;
  return firstGeneral(operands)?.bytes ?? null;
}

export function vectorBytesOf(mnemonic: string, operands: readonly Operand[]): number {
  const width = widestVector(operands);
  return width && !scalarBytes(withoutVex(mnemonic)) ? width : 0;
}

export interface Element {
  /** Null for a move or bitwise operation, which says nothing of its data. */
  bytes: number | null;
  float: boolean;
}

/** The type of the elements that a vector or floating-point instruction reads from memory. */
export function elementOf(mnemonic: string): Element {
  const name = withoutVex(mnemonic);
  const converted = conversion(name);
  if (converted) return { bytes: converted[0], float: /^cvt(t|ne)?p[hsd]/.test(name) };
  const scalar = /^cvtt?s([hsd])2/.exec(name);
  const float = scalar ?? /^(?!p(?!erm)|cvtu?si).*[ps]([hsd])$/.exec(name);
  if (float) return { bytes: FLOAT_BYTES[float[1]!]!, float: true };
  if (/^f(?!i)/.test(name)) return { bytes: null, float: true };
  const bits = /[if](32|64)x\d$/.exec(name);
  if (bits) return { bytes: Number(bits[1]) / 8, float: false };
  if (/^(pdp|pmadd52)/.test(name)) return { bytes: name[1] === 'd' ? 4 : 8, float: false };
  if (/^(gf2p8affine|pmultishift|pmulu?dq)/.test(name)) return { bytes: 8, float: false };
  const source =
    /^(?:punpck[lh]|pack[su]s|pmadd|psad)([bwdq])/.exec(name) ?? /^(?:p(?!and$)|align).*([bwdq])$/.exec(name);
  return { bytes: source ? LETTER_BYTES[source[1]!]! : null, float: false };
}

const SIGNED_IMMEDIATE = wordSet('mov add adc sub sbb and or xor cmp test imul push');

/** The width at which an immediate is a signed value, or null where it is a selector or a count. */
export function immediateBytes(mnemonic: string, [first]: readonly Operand[]): number | null {
  if (!SIGNED_IMMEDIATE.has(mnemonic)) return null;
  return (first?.kind === 'register' ? first.register.bytes : first?.kind === 'memory' ? first.bytes : null) ?? 8;
}
