import { addressToHex } from '../../model/address.ts';
import type { MemoryOperand, Operand, Operation, Syntax, Token } from '../../model/operation.ts';
import { joinTokens, numberText, registerToken, targetToken, token } from '../spelling.ts';
import { ATT_NAMES, attSuffix, swapReversedX87 } from './mnemonics.ts';
import { SIZE_WORDS } from './operands.ts';
import { immediateBytes, impliedMemoryBytes } from './sizes.ts';

function keyFor<Value>(map: ReadonlyMap<string, Value>, value: Value): string | null {
  for (const [key, candidate] of map) if (candidate === value) return key;
  return null;
}

/** A small negative number reads best with its sign; a mask, a character or a magic number without. */
function immediateText({ mnemonic, operands }: Operation, value: bigint): string {
  const bytes = immediateBytes(mnemonic, operands) ?? 8;
  const signed = bytes === 8 ? value >= -(2n ** 31n) : mnemonic === 'add' || (bytes === 4 && value >= -0x1000n);
  return numberText(signed ? value : BigInt.asUintN(bytes * 8, value));
}

function displacementToken({ base, index, displacement }: MemoryOperand): Token {
  return token('number', base || index ? numberText(displacement) : `0x${addressToHex(displacement)}`);
}

function intelMemory(memory: MemoryOperand): Token[] {
  const { base, index, scale, displacement } = memory;
  const size = keyFor(SIZE_WORDS, memory.bytes);
  const tokens = size ? [token('keyword', size), token('text', ' ')] : [];
  tokens.push(token('text', memory.segment ? `${memory.segment}:[` : '['));
  if (base) tokens.push(registerToken(base));
  if (base && index) tokens.push(token('text', '+'));
  if (index) tokens.push(registerToken(index));
  if (index && (scale > 1 || !base)) tokens.push(token('text', `*${scale}`));
  if (displacement > 0 && (base || index)) tokens.push(token('text', '+'));
  if (displacement !== 0 || !(base || index)) tokens.push(displacementToken(memory));
  tokens.push(token('text', ']'));
  return tokens;
}

function attMemory(memory: MemoryOperand): Token[] {
  const { base, index, scale } = memory;
  const tokens = memory.segment ? [token('text', `%${memory.segment}:`)] : [];
  if (memory.displacement !== 0 || !base) tokens.push(displacementToken(memory));
  if (!base && !index) return tokens;
  tokens.push(token('text', '('));
  if (base) tokens.push(registerToken(base, '%'));
  if (index) tokens.push(token('text', ','), registerToken(index, '%'));
  tokens.push(token('text', scale > 1 ? `,${scale})` : ')'));
  return tokens;
}

function operandTokens(operation: Operation, operand: Operand, att: boolean, target: string | null): Token[] {
  if (operand.kind === 'address') return [targetToken(operand, target)];
  if (operand.kind === 'modifier') return [token('keyword', operand.text)];
  if (operand.kind === 'immediate')
    return [token('number', (att ? '$' : '') + immediateText(operation, operand.value))];
  const tokens =
    operand.kind === 'register'
      ? [registerToken(operand.register, att ? '%' : '')]
      : att
        ? attMemory(operand)
        : intelMemory(operand);
  if (operand.suffix) tokens.push(token('keyword', att ? operand.suffix.replace('{k', '{%k') : operand.suffix));
  if (att && (operation.flow === 'call' || operation.flow === 'jump')) tokens.unshift(token('text', '*'));
  return tokens;
}

function attMnemonic({ mnemonic, operands }: Operation): string {
  if (/^mov[sz]xd?$/.test(mnemonic)) {
    const letters = operands.map((operand) =>
      attSuffix(
        'mov',
        (operand.kind === 'register' ? operand.register.bytes : operand.kind === 'memory' ? operand.bytes : 0) ?? 0,
      ),
    );
    return letters.length === 2 && letters.every(Boolean) ? mnemonic.slice(0, 4) + letters[1] + letters[0] : mnemonic;
  }
  if (operands.length === 0 && /^(movs|cmps|stos|lods|scas|ins|outs)d$/.test(mnemonic))
    return `${mnemonic.slice(0, -1)}l`;
  const memory = operands.find((operand) => operand.kind === 'memory');
  if (memory?.bytes && !memory.suffix?.includes('{1to') && memory.bytes !== impliedMemoryBytes(mnemonic, operands))
    return mnemonic + attSuffix(mnemonic, memory.bytes);
  return keyFor(ATT_NAMES, mnemonic) ?? swapReversedX87(mnemonic, operands);
}

export function formatX64(operation: Operation, syntax: Syntax, target: string | null): Token[] {
  const att = syntax === 'att';
  const operands = operation.operands.map((operand) => operandTokens(operation, operand, att, target));
  const mnemonic = [...operation.prefixes, att ? attMnemonic(operation) : operation.mnemonic].join(' ');
  return joinTokens(mnemonic, att ? operands.reverse() : operands);
}
