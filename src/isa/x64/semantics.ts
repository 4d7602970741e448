import type { Operand, Operation } from '../../model/operation.ts';
import type { Assignment, Condition, Effects, Semantics, Sum } from '../architecture.ts';
import { remembered } from '../spelling.ts';
import { UNSIZED } from './sizes.ts';

const COMPARE = /^(cmp|test|bt|v?u?comis[hsd]|v?ptest|vtestp[sd]|k(or)?test[bwdq]|fu?com\w*)$/;
const READS_ONLY = /^(push|call|jmp|i?div|mul|v?ldmxcsr|v?pcmp[ei]str[im]|f(?!n?st|ist)\w+)$/;
/** The forms without VEX that do not read their destination. With VEX, only accumulating ones do. */
const OVERWRITES =
  /^(mov|lea$|pop|set|cvt|[lt]zcnt|bs[fr]|andn$|bextr|bls|bzhi|pdep|pext|(mul|ror|sar|shl|shr)x|pmov|pshuf(d|[lh]w)|pabs|lddqu|extractps|sqrtp|roundp|rd|k|stmxcsr|fn?st|fist)/;
const ACCUMULATES = /^v(fn?m(add|sub)|pternlog|pdp|perm[it]2|pmadd52|p?gather)/;
const CLEARS = /^(xor|sub|v?pxor[dq]?|v?xorp[sd])$/;
const CALLER_SAVED = ['rax', 'rcx', 'rdx', 'rsi', 'rdi', 'r8', 'r9', 'r10', 'r11'];

/** The registers that are read and written without being named. */
const IMPLIED: [RegExp, string[], string[]][] = [
  [/^(push|pop|ret)$/, ['rsp'], ['rsp']],
  [/^leave$/, ['rbp'], ['rsp', 'rbp']],
  [/^call$/, [], CALLER_SAVED],
  [/^i?div$/, ['rax', 'rdx'], ['rax', 'rdx']],
  [/^mul$/, ['rax'], ['rax', 'rdx']],
  [/^mulx$/, ['rdx'], []],
  [/^(cwd|cdq|cqo)$/, ['rax'], ['rdx']],
  [/^(cbw|cwde|cdqe|cmpxchg)$/, ['rax'], ['rax']],
  [/^cmpxchg(8|16)b$/, ['rax', 'rbx', 'rcx', 'rdx'], ['rax', 'rdx']],
  [/^(cpuid|rdtscp?|xgetbv|syscall)$/, ['rax', 'rcx'], ['rax', 'rbx', 'rcx', 'rdx', 'r11']],
  [/^v?pcmp[ei]stri$/, [], ['rcx']],
];
const STRING_REGISTERS = ['rax', 'rcx', 'rsi', 'rdi'];

function familyOf(operand: Operand | undefined): string | null {
  return operand?.kind === 'register' ? operand.register.family : null;
}

const traitsOf = remembered((mnemonic) => ({
  implied: IMPLIED.find(([pattern]) => pattern.test(mnemonic)),
  writesFirst: !COMPARE.test(mnemonic) && !READS_ONLY.test(mnemonic),
  overwrites: mnemonic[0] === 'v' ? !ACCUMULATES.test(mnemonic) : OVERWRITES.test(mnemonic),
  writesSecond: /^(xchg|xadd|mulx)$/.test(mnemonic),
  mayClear: CLEARS.test(mnemonic),
  unsized: UNSIZED.test(mnemonic),
}));

function effects({ mnemonic: written, operands }: Operation): Effects {
  if (operands.length === 0 && /^(movs|cmps|stos|lods|scas)[bwdq]$/.test(written))
    return { reads: [...STRING_REGISTERS], writes: [...STRING_REGISTERS], load: null, store: null };
  const mnemonic = written === 'imul' && operands.length === 1 ? 'mul' : written;
  const { implied, writesFirst, overwrites, writesSecond, mayClear, unsized } = traitsOf(mnemonic);
  const result: Effects = {
    reads: [...(implied?.[1] ?? [])],
    writes: [...(implied?.[2] ?? [])],
    load: null,
    store: null,
  };

  const readsFirst = !writesFirst || !(overwrites || (mnemonic === 'imul' && operands.length === 3));
  const last = familyOf(operands.at(-1));
  const clears = mayClear && last !== null && last === familyOf(operands.at(-2));

  operands.forEach((operand, position) => {
    const writes = position === 0 ? writesFirst : position === 1 && writesSecond;
    const reads = position === 0 ? readsFirst : !(position === 1 && mnemonic === 'mulx');
    if (operand.kind === 'register') {
      if (reads && !clears) result.reads.push(operand.register.family);
      if (writes) result.writes.push(operand.register.family);
    } else if (operand.kind === 'memory') {
      if (operand.base) result.reads.push(operand.base.family);
      if (operand.index) result.reads.push(operand.index.family);
      if (unsized) return;
      if (reads) result.load = operand;
      if (writes) result.store = operand;
    }
  });
  return result;
}

function assignment({ mnemonic, operands }: Operation): Assignment | null {
  const [first, source] = operands;
  if (first?.kind !== 'register' || first.register.kind !== 'general' || first.register.bytes! < 4) return null;
  const to = first.register;
  const same = { to, from: to, scale: 1, amount: 0, loaded: false };
  if (mnemonic === 'inc' || mnemonic === 'dec') return { ...same, amount: mnemonic === 'inc' ? 1 : -1 };
  if (source?.kind === 'immediate') {
    const amount = Number(source.value);
    if (mnemonic === 'mov') return { ...same, from: null, amount: to.bytes === 4 ? amount >>> 0 : amount };
    if (mnemonic === 'add' || mnemonic === 'sub') return { ...same, amount: mnemonic === 'add' ? amount : -amount };
    return mnemonic === 'shl' ? { ...same, scale: 2 ** amount } : null;
  }
  if (source?.kind === 'register')
    return /^mov(sxd)?$/.test(mnemonic) && source.register.kind === 'general'
      ? { ...same, from: source.register }
      : null;
  if (source?.kind !== 'memory' || source.segment || (mnemonic !== 'lea' && mnemonic !== 'mov')) return null;
  const { base, index, displacement } = source;
  if (base && index && base !== index) return null;
  const scale = (base ? 1 : 0) + (index ? source.scale : 0);
  return { to, from: base ?? index, scale, amount: displacement, loaded: mnemonic === 'mov' };
}

function sum({ mnemonic, operands }: Operation): Sum | null {
  if (mnemonic === 'cdqe') return { to: 'rax', terms: [['rax', 1]], amount: 0 };
  const [first, source, factor] = operands;
  if (first?.kind !== 'register' || first.register.kind !== 'general') return null;
  const to = first.register.family;
  const other = familyOf(source);
  const terms: Sum['terms'] = [];
  if (mnemonic === 'lea' && source?.kind === 'memory' && source.base && source.index) {
    terms.push([source.base.family, 1], [source.index.family, source.scale]);
    return { to, terms, amount: source.displacement };
  }
  if (other && (mnemonic === 'add' || mnemonic === 'sub')) terms.push([to, 1], [other, mnemonic === 'add' ? 1 : -1]);
  else if (other && mnemonic === 'imul' && factor?.kind === 'immediate') terms.push([other, Number(factor.value)]);
  return terms.length > 0 ? { to, terms, amount: 0 } : null;
}

function condition({ mnemonic, flow }: Operation): Condition | null {
  if (flow !== 'branch') return null;
  if (/^jn?e$/.test(mnemonic)) return mnemonic === 'je' ? 'equal' : 'unequal';
  if (/^j[ab]e?$/.test(mnemonic)) return mnemonic[1] === 'a' ? 'above' : 'below';
  return /^j[gl]e?$/.test(mnemonic) ? 'order' : 'other';
}

export const x64Semantics: Semantics = {
  effects,
  assignment,
  sum,
  condition,
  isCompare: ({ mnemonic }) => COMPARE.test(mnemonic),
  isAtomic: ({ mnemonic, prefixes, operands }) =>
    prefixes.includes('lock') || (mnemonic === 'xchg' && operands[0]?.kind === 'memory'),
  isDivide: ({ mnemonic }) => /^(i?div|v?div[ps][hsd]|fi?divr?p?)$/.test(mnemonic),
  isMove: ({ mnemonic, operands }) => /^[vk]?mov(?!msk|be)/.test(mnemonic) && operands.length > 0,
  stackPointer: 'rsp',
  framePointer: 'rbp',
};
