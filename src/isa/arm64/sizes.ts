import type { Operand, RegisterOperand } from '../../model/operation.ts';
import { LETTER_BYTES } from './registers.ts';

/** SVE code does not say how wide its vectors are; this is the least that they can be. */
const MINIMUM_SVE_BYTES = 16;

export const ATOMIC_UPDATE = /^(casp?|swp|(?:ld|st)(?:add|clr|eor|set|[su]m(?:ax|in)))a?l?([bh]?)$/;

/** The size of one element of `v0.4s` or `v0.s[1]`, or of a whole scalar register. */
export function elementBytes({ register, suffix }: RegisterOperand): number | null {
  return LETTER_BYTES[/^\.\d*([bhsdq])/.exec(suffix)?.[1] ?? ''] ?? register.bytes;
}

function packedBytes({ register, suffix }: RegisterOperand): number {
  if (register.kind !== 'vector') return 0;
  if (register.bytes === null) return MINIMUM_SVE_BYTES;
  if (register.name[0] === 'q') return 16;
  const arrangement = /^\.(\d+)([bhsdq])$/.exec(suffix);
  return arrangement ? Number(arrangement[1]) * LETTER_BYTES[arrangement[2]!]! : 0;
}

export function vectorBytesOf(operands: readonly Operand[]): number {
  return operands.reduce(
    (widest, operand) => (operand.kind === 'register' ? Math.max(widest, packedBytes(operand)) : widest),
    0,
  );
}

/** The bytes that a load or store moves, for all of its registers together. */
export function accessBytes(mnemonic: string, operands: readonly Operand[]): number | null {
  const registers = operands.filter((operand) => operand.kind === 'register');
  const last = registers.at(-1);
  if (!last || registers.some(({ register }) => register.bytes === null)) return null;
  if (last.inList) return registers.length * ((!mnemonic.endsWith('r') && packedBytes(last)) || elementBytes(last)!);
  const narrow = ATOMIC_UPDATE.exec(mnemonic)?.[2] ?? /[rp]s?([bhw])$/.exec(mnemonic)?.[1];
  const bytes = narrow ? (LETTER_BYTES[narrow] ?? 4) : last.register.bytes!;
  return /^((ld|st)(n|[al]?x)?p(sw)?$|casp)/.test(mnemonic) ? 2 * bytes : bytes;
}
