import type { Operation } from '../../model/operation.ts';
import type { Assignment, Condition, Effects, Semantics, Sum } from '../architecture.ts';
import { shiftAmount } from './parse.ts';
import { ATOMIC_UPDATE } from './sizes.ts';

const COMPARE = /^(c?cm[pn]|tst|fc?cmpe?|ptest)$/;
const EXCLUSIVE_STORE = /^stl?x[rp][bh]?$/;
const ACCUMULATES =
  /^(movk|bf(i|c|xil|m)|ins|f?ml[as]|[su]ml[as]l2?|[su]dot|b(sl|it|if)|[su]r?sra|s[lr]i|[su]adalp|tbx|cas\w*)$/;
const CALLER_SAVED = [...Array.from({ length: 18 }, (_, n) => `x${n}`), 'x30'];

/** The positions [from, to) of the operands that are written. */
function writtenOperands({ mnemonic, operands, flow }: Operation): [number, number] {
  if (flow !== 'next' || COMPARE.test(mnemonic) || /^(prf|msr$|dc$|ic$)/.test(mnemonic)) return [0, 0];
  if (mnemonic.startsWith('st')) return [0, EXCLUSIVE_STORE.test(mnemonic) ? 1 : 0];
  if (mnemonic.startsWith('cas')) return [0, mnemonic.startsWith('casp') ? 2 : 1];
  if (ATOMIC_UPDATE.test(mnemonic)) return [1, 2];
  if (!mnemonic.startsWith('ld')) return [0, 1];
  const end = operands.findIndex(
    (operand, at) => operand.kind !== 'register' || (at > 0 && operand.register.kind === 'mask'),
  );
  return [0, end];
}

function effects(operation: Operation): Effects {
  const { mnemonic, operands, flow } = operation;
  const result: Effects = { reads: [], writes: flow === 'call' ? [...CALLER_SAVED] : [], load: null, store: null };
  const [from, to] = writtenOperands(operation);
  operands.forEach((operand, position) => {
    if (operand.kind === 'register' && operand.register.family !== 'xzr') {
      const written = position >= from && position < to;
      if (written) result.writes.push(operand.register.family);
      if (!written || ACCUMULATES.test(mnemonic) || operand.suffix.endsWith(']'))
        result.reads.push(operand.register.family);
    } else if (operand.kind === 'memory') {
      result.reads.push(operand.base!.family);
      if (operand.index) result.reads.push(operand.index.family);
      if (operand.writeback) result.writes.push(operand.base!.family);
      const updates = ATOMIC_UPDATE.test(mnemonic);
      if (updates || mnemonic.startsWith('ld')) result.load = operand;
      if (updates || mnemonic.startsWith('st')) result.store = operand;
    }
  });
  return result;
}

function assignment({ mnemonic, operands }: Operation): Assignment | null {
  const [first, source, third, shift] = operands;
  if (first?.kind !== 'register' || first.register.kind !== 'general' || !source) return null;
  const to = first.register;
  const constant = { to, from: null, scale: 1, amount: 0, loaded: false };
  if (source.kind === 'immediate') {
    const amount = Number(source.value);
    return mnemonic === 'mov' ? { ...constant, amount: to.bytes === 4 ? amount >>> 0 : amount } : null;
  }
  // Where imported text names the place and gives no address, the value is fixed but not known.
  if (source.kind === 'address')
    return /^(adrp?|ldr)$/.test(mnemonic)
      ? { ...constant, amount: source.address ?? Number.NaN, loaded: mnemonic === 'ldr' }
      : null;
  if (source.kind === 'memory')
    return /^ld(u?r|ap?r)$/.test(mnemonic) && !source.index && !source.writeback
      ? { ...constant, from: source.base, amount: source.displacement, loaded: true }
      : null;
  if (source.kind !== 'register' || source.register.kind !== 'general') return null;
  const copy = { ...constant, from: source.register.family === 'xzr' ? null : source.register };
  if (/^(mov|[su]xtw)$/.test(mnemonic)) return copy;
  if (third?.kind !== 'immediate') return null;
  const amount = Number(third.value);
  if (/^(lsl|[su]bfiz)$/.test(mnemonic)) return { ...copy, scale: 2 ** amount };
  if (!/^(add|sub)s?$/.test(mnemonic)) return null;
  return { ...copy, amount: (mnemonic[0] === 'a' ? amount : -amount) * 2 ** shiftAmount(shift) };
}

function sum({ mnemonic, operands }: Operation): Sum | null {
  const [to, left, right] = operands.map((operand) =>
    operand.kind === 'register' && operand.register.kind === 'general' ? operand.register.family : null,
  );
  const shift = operands[3]?.kind === 'modifier' ? /^(?:lsl|[su]xt[wx])(?: #(\d+))?$/.exec(operands[3].text) : [];
  if (!/^(add|sub)s?$/.test(mnemonic) || !to || !left || !right || !shift) return null;
  const terms: Sum['terms'] = [[left, 1]];
  terms.push([right, (mnemonic[0] === 'a' ? 1 : -1) * 2 ** Number(shift[1] ?? 0)]);
  return { to, terms, amount: 0 };
}

function condition({ mnemonic, flow }: Operation): Condition | null {
  if (flow !== 'branch') return null;
  if (/^(b\.eq|cbz)$/.test(mnemonic)) return 'equal';
  if (/^(b\.ne|cbnz)$/.test(mnemonic)) return 'unequal';
  if (/^b\.(h[is]|l[os])$/.test(mnemonic)) return mnemonic[2] === 'h' ? 'above' : 'below';
  return /^b\.[gl][et]$/.test(mnemonic) ? 'order' : 'other';
}

export const arm64Semantics: Semantics = {
  effects,
  assignment,
  sum,
  condition,
  isCompare: ({ mnemonic }) => COMPARE.test(mnemonic),
  isAtomic: ({ mnemonic }) => ATOMIC_UPDATE.test(mnemonic) || EXCLUSIVE_STORE.test(mnemonic),
  isDivide: ({ mnemonic }) => /^[suf]divr?$/.test(mnemonic),
  isMove: ({ mnemonic }) => /^(f?mov|(ld|st)(u?rs?[bhw]?|p(sw)?))$/.test(mnemonic),
  stackPointer: 'sp',
  framePointer: 'x29',
};
