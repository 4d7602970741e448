// Reads Intel (objdump, hsdis, MASM, LLVM) and AT&T (objdump, hsdis, LLVM) text into one canonical Operation.
import type { MemoryOperand, Operand, Operation, Syntax } from '../../model/operation.ts';
import { parseTarget, remembered, splitOperands, wordSet } from '../spelling.ts';
import { canonicalMnemonic, flowOf, SUFFIX_BYTES, spellingOf, swapReversedX87 } from './mnemonics.ts';
import { parseOperand, UNCOUNTED_BROADCAST } from './operands.ts';
import { registerNamed } from './registers.ts';
import {
  elementOf,
  firstGeneral,
  immediateBytes,
  impliedMemoryBytes,
  SHIFTS,
  UNSIZED,
  vectorBytesOf,
} from './sizes.ts';

const PREFIX =
  /^(lock|rep(?:n?[ez])?|notrack|bnd|xacquire|xrelease|data(?:16|32)|addr32|rex(?:64|\.\w+)?|[c-gs]s|\{\w+\});? /i;
const KEPT_PREFIXES = wordSet('lock notrack xacquire xrelease');
const STRING_OPERATION = /^(movs|cmps|stos|lods|scas|ins|outs)([bwdlq])?$/;

/** Any word could pass for a mnemonic, so one with no register or memory operand must be known. */
const STANDS_ALONE = new RegExp(
  `^(${[
    'nop|retf?|iret[dq]?|leave|enter|push|pushf|popf|int[13]?|ud2|hlt|pause|cbw|cwde?|cdqe?|cqo|cmc|cl[cdi]|st[cdi]|[ls]ahf',
    '[lms]fence|vzero(upper|all)|emms|endbr(32|64)|cpuid|rdtscp?|rdpmc|(rd|wr)(msr|pkru)|x[gs]etbv|xend|xtest|xabort|xlat',
    'sys(call|enter|retq?)|swapgs|clac|stac|serialize|monitorx?|mwaitx?|tilerelease|saveprevssp',
    'f(wait|abs|chs|sqrt|ld(1|z|pi|l2[et]|lg2|ln2)|2xm1|yl2x(p1)?|pa?tan|prem1?|rndint|scale|sin|cos|sincos|xam|xtract)',
    'f(tst|u?compp|n?clex|n?init|nop|(in|de)cstp)',
  ].join('|')})$`,
);

function operation(mnemonic: string, prefixes: string[], operands: Operand[]): Operation {
  return { mnemonic, prefixes, operands, flow: flowOf(mnemonic), vectorBytes: vectorBytesOf(mnemonic, operands) };
}

const intelOperand = remembered((text) => parseOperand(text, false));
const attOperand = remembered((text) => parseOperand(text, true));

function parseOperands(text: string, att: boolean): Operand[] | null {
  // Intel syntax hangs a rounding mode on an operand, with no comma.
  const parts = splitOperands(text.toLowerCase().replace(/(?<=\w|\}) ?(?=\{(r[nduz]-)?sae\})/, ','));
  const operands: Operand[] = [];
  let rounding: Operand | null = null;
  for (const part of att ? parts.reverse() : parts) {
    const operand = att ? attOperand(part) : intelOperand(part);
    if (!operand) return null;
    if (operand.kind === 'modifier') rounding = operand;
    // Sizes and signs are filled in later.
    else operands.push(operand.kind === 'register' ? operand : { ...operand });
  }
  if (rounding) operands.splice(operands.findLastIndex((operand) => operand.kind === 'register') + 1, 0, rounding);
  return operands;
}

function parseDestination(text: string): Operand | null {
  if (text[0] === '*') return parseOperand(text.slice(1).toLowerCase().replace(/ ?<.*/, ''), true);
  const operand = parseOperand(text.toLowerCase(), false);
  if (operand?.kind === 'register' || operand?.kind === 'memory') return operand;
  return text ? parseTarget(text.replace(/^(short|near( ptr)?) /, '')) : null;
}

/** `rep stos QWORD PTR es:[rdi],rax`, `rep stos %rax,%es:(%rdi)` and `rep stosq` all become the last. */
function stringOperation(word: string, written: string[], operands: Operand[]): Operation | null {
  const match = STRING_OPERATION.exec(word);
  if (!match || operands.some((operand) => operand.kind === 'register' && operand.register.kind === 'vector'))
    return null;
  const [, stem, letter] = match;
  const memory = operands.find((operand) => operand.kind === 'memory');
  const bytes = letter ? (SUFFIX_BYTES[letter] ?? 4) : (memory?.bytes ?? firstGeneral(operands)?.bytes ?? 1);
  const repeat = written.find((prefix) => prefix.startsWith('rep'));
  const prefix = repeat?.[3] === 'n' ? 'repne' : stem === 'cmps' || stem === 'scas' ? 'repe' : 'rep';
  return operation(stem! + 'bwdq'[Math.log2(bytes)], repeat ? [prefix] : [], []);
}

function sizeMemory(mnemonic: string, operands: Operand[], memory: MemoryOperand, suffixBytes: number | null): void {
  if (UNSIZED.test(mnemonic)) memory.bytes = null;
  // LLVM names the size of the whole vector for a gather or scatter.
  else if (memory.index?.kind === 'vector') memory.bytes = elementOf(mnemonic).bytes;
  else if (!memory.suffix?.includes('{1to')) memory.bytes ??= suffixBytes ?? impliedMemoryBytes(mnemonic, operands);
  else {
    memory.bytes ??= elementOf(mnemonic).bytes ?? 4;
    const count = (impliedMemoryBytes(mnemonic, operands) ?? 16) / memory.bytes;
    memory.suffix = memory.suffix.replace(UNCOUNTED_BROADCAST, `{1to${count}}`);
  }
}

function isRegister(operand: Operand | undefined, name: string): boolean {
  return operand?.kind === 'register' && operand.register.name === name;
}

function registerOperand(name: string): Operand {
  return { kind: 'register', register: registerNamed(name)!, suffix: '' };
}

/** Settles the operands that some disassemblers print and others leave implied, or give in either order. */
function canonicalOperands(mnemonic: string, operands: Operand[]): Operand[] {
  const [first, second] = operands;
  if (!first) return operands;
  if (SHIFTS.has(mnemonic) && !second) return [first, { kind: 'immediate', value: 1n }];
  if (/^(p?blendv(b|p[sd])|sha256rnds2)$/.test(mnemonic)) return operands.slice(0, 2);
  if (/^v?maskmov(q|dqu)$/.test(mnemonic)) return operands.slice(-2);
  if (second && (mnemonic === 'xchg' || mnemonic === 'test') && second.kind === 'memory') return [second, first];
  if (mnemonic === 'xchg' && first.kind === 'register' && second?.kind === 'register')
    return first.register.name < second.register.name ? operands : [second, first];
  if (mnemonic[0] !== 'f' || first.kind !== 'register') return operands;
  if (/^f(xch|u?comp?|stp?|ld)$/.test(mnemonic)) return [second && isRegister(first, 'st0') ? second : first];
  if (second || !/^f(add|sub|mul|div|u?comi|cmov)/.test(mnemonic)) return operands;
  return /^f(add|subr?|mul|divr?)p$/.test(mnemonic) ? [first, registerOperand('st0')] : [registerOperand('st0'), first];
}

/** Some mnemonics are written for two operations, which only the operands tell apart. */
function mnemonicForOperands(mnemonic: string, operands: Operand[], suffixBytes: number | null): string {
  const source = operands[1];
  const sourceBytes =
    source?.kind === 'register' ? source.register.bytes : source?.kind === 'memory' ? source.bytes : null;
  if (mnemonic === 'movsx' && (suffixBytes ?? sourceBytes) === 4) return 'movsxd';
  if (/^v?movd$/.test(mnemonic) && firstGeneral(operands)?.bytes === 8) return mnemonic.replace('d', 'q');
  return mnemonic === 'xchg' && operands.every((operand) => isRegister(operand, 'ax')) ? 'nop' : mnemonic;
}

/** `text` is trimmed, with single spaces. */
export function parseX64(text: string, syntax?: Syntax): Operation | null {
  const written: string[] = [];
  let rest = text;
  for (let prefix = PREFIX.exec(rest); prefix; prefix = PREFIX.exec(rest)) {
    written.push(prefix[1]!.toLowerCase());
    rest = rest.slice(prefix[0].length);
  }
  const match = /^([a-z][a-z\d_]+)(?:,p[nt]|\.s)?(?: (.*))?$/i.exec(rest);
  if (!match) return null;
  const word = match[1]!.toLowerCase();
  const operandText = match[2] ?? '';
  const prefixes = written.filter((prefix) => KEPT_PREFIXES.has(prefix));

  const bare = spellingOf(word).mnemonic;
  const flow = flowOf(bare);
  if (flow === 'jump' || flow === 'branch' || flow === 'call') {
    const destination = parseDestination(operandText);
    if (destination?.kind === 'memory') destination.bytes = 8;
    return destination && operation(bare, prefixes, [destination]);
  }

  const att = /[%$]/.test(operandText) || (syntax === 'att' && !operandText.includes('['));
  const parsed = parseOperands(operandText.replace(/ ?<.*/, ''), att);
  if (!parsed) return null;
  const string = stringOperation(word, written, parsed);
  if (string) return string;

  const spelled = canonicalMnemonic(word, parsed);
  const operands = canonicalOperands(spelled.mnemonic, parsed);
  let mnemonic = mnemonicForOperands(spelled.mnemonic, operands, spelled.bytes);
  if (att) mnemonic = swapReversedX87(mnemonic, operands);
  // The operands of a long nop only fill space.
  if (mnemonic === 'nop') return operation(mnemonic, [], []);
  if (operands.every((operand) => operand.kind === 'immediate') && !STANDS_ALONE.test(mnemonic)) return null;

  for (const operand of operands) if (operand.kind === 'memory') sizeMemory(mnemonic, operands, operand, spelled.bytes);
  for (const operand of operands) {
    if (operand.kind !== 'immediate') continue;
    const bytes = immediateBytes(mnemonic, operands);
    if (bytes) operand.value = BigInt.asIntN(bytes * 8, operand.value);
    else if (operand.value < 0n) operand.value = BigInt.asUintN(8, operand.value);
  }
  return operation(mnemonic, prefixes, operands);
}
