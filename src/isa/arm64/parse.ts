// Reads the text of objdump, hsdis, LLVM and Capstone into one canonical Operation.
import type { Flow, Operand, Operation } from '../../model/operation.ts';
import { parseTarget, splitOperands, wordMap, wordSet } from '../spelling.ts';
import { canonicalCondition, parseOperands } from './operands.ts';
import { accessBytes, elementBytes, vectorBytesOf } from './sizes.ts';

/** Any word could pass for a mnemonic, so one with no register operand must be known. */
const STANDS_ALONE =
  /^(nop|e?ret(a[ab])?|brk|hlt|udf|svc|hvc|smc|[di][ms]b|p?ssbb|csdb|sb|yield|wf[ei]|sevl?|bti|hint|clrex|msr|prfu?m|tlbi|ic|(pac|aut)i[ab](sp|z|1716)|xpaclri|dgh|sm(start|stop)|setffr|cfinv|\.inst)$/;
const SIGNED_IMMEDIATE = wordSet('mov and ands orr eor tst');
const LENGTHENING = wordMap('sshll:sxtl sshll2:sxtl2 ushll:uxtl ushll2:uxtl2');

function flowOf(mnemonic: string): Flow {
  if (/^(b|br(a[ab]z?)?)$/.test(mnemonic)) return 'jump';
  if (/^(bl|blr(a[ab]z?)?)$/.test(mnemonic)) return 'call';
  if (/^(bc?\.\w\w|[ct]bn?z)$/.test(mnemonic)) return 'branch';
  if (/^e?ret(a[ab])?$/.test(mnemonic)) return 'return';
  return /^(brk|hlt|udf)$/.test(mnemonic) ? 'trap' : 'next';
}

/** How many operands come before the address, for an instruction that ends in one. */
function addressPosition(mnemonic: string, text: string): number | null {
  if (/^(bl?|bc?\.\w\w)$/.test(mnemonic)) return 0;
  if (/^(cbn?z|adrp?)$/.test(mnemonic)) return text[0] === 'z' ? null : 1;
  if (/^tbn?z$/.test(mnemonic)) return 2;
  return /^(ldr|ldrsw|prfm)$/.test(mnemonic) && !/^[^,]*, ?\[/.test(text) ? 1 : null;
}

function readOperands(mnemonic: string, text: string): Operand[] | null {
  const position = addressPosition(mnemonic, text);
  if (position === null) return parseOperands(splitOperands(text.toLowerCase()));
  // A name may hold commas and brackets of its own.
  const parts = text.split(',');
  const target = parts.slice(position).join(',').trim();
  const leading = parseOperands(parts.slice(0, position).map((part) => part.trim().toLowerCase()));
  return leading && target ? [...leading, parseTarget(target)] : null;
}

/** Disassemblers differ in which aliases they prefer. */
function preferredAlias(mnemonic: string, operands: Operand[]): [string, Operand[]] {
  const [first, second, third] = operands;
  if ((mnemonic === 'movz' || mnemonic === 'movn') && second?.kind === 'immediate') {
    const value = second.value << BigInt(shiftAmount(third));
    return ['mov', [first!, { kind: 'immediate', value: mnemonic === 'movn' ? ~value : value }]];
  }
  if (
    mnemonic === 'orr' &&
    second?.kind === 'register' &&
    second.register.family === 'xzr' &&
    third?.kind === 'immediate'
  )
    return ['mov', [first!, third]];
  const lengthening = LENGTHENING.get(mnemonic);
  if (lengthening && third?.kind === 'immediate' && third.value === 0n) return [lengthening, operands.slice(0, 2)];
  if (mnemonic === 'bfi' && second?.kind === 'register' && second.register.family === 'xzr')
    return ['bfc', operands.toSpliced(1, 1)];
  return [mnemonic, operands];
}

/** The n of `lsl #n`, or 0. */
export function shiftAmount(operand: Operand | undefined): number {
  return operand?.kind === 'modifier' ? Number(/^lsl #(\d\d?)$/.exec(operand.text)?.[1] ?? 0) : 0;
}

/** `text` is trimmed, with single spaces. */
export function parseArm64(text: string): Operation | null {
  const match = /^([a-z][a-z\d]*|\.inst)(?:\.([a-z]{2,5}))?(?: (.*))?$/i.exec(text);
  if (!match) return null;
  const word = match[1]!.toLowerCase() + (match[2] ? `.${canonicalCondition(match[2].toLowerCase())}` : '');
  const written = readOperands(word, match[3] ?? '');
  if (!written) return null;
  const [mnemonic, operands] = preferredAlias(word, written);
  const flow = flowOf(mnemonic);
  if (!operands.some(({ kind }) => kind === 'register' || kind === 'address') && !STANDS_ALONE.test(mnemonic))
    return null;

  const [first] = operands;
  for (const operand of operands) {
    if (operand.kind === 'memory') operand.bytes = accessBytes(mnemonic, operands);
    if (operand.kind === 'immediate' && first?.kind === 'register' && SIGNED_IMMEDIATE.has(mnemonic))
      operand.value = BigInt.asIntN(8 * (elementBytes(first) ?? 8), operand.value);
    // objdump extends the sign of a byte.
    if (
      operand.kind === 'immediate' &&
      /^m(ov|vn)i$/.test(mnemonic) &&
      first?.kind === 'register' &&
      elementBytes(first) !== 8
    )
      operand.value = BigInt.asUintN(8, operand.value);
  }
  return { mnemonic, prefixes: [], operands, flow, vectorBytes: vectorBytesOf(operands) };
}
