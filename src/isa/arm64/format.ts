import type { MemoryOperand, Operand, Operation, Register, RegisterOperand, Token } from '../../model/operation.ts';
import { joinTokens, numberText, registerToken, targetToken, token } from '../spelling.ts';
import { elementBytes } from './sizes.ts';

const COMMA = token('text', ', ');

function memoryTokens({ base, index, scale, displacement, extend, writeback, suffix }: MemoryOperand): Token[] {
  const shaped = (register: Register): Token[] =>
    suffix && register.kind === 'vector'
      ? [registerToken(register), token('keyword', suffix)]
      : [registerToken(register)];
  const offset: Token[] = [];
  if (index) offset.push(COMMA, ...shaped(index));
  else if (displacement !== 0 || writeback || extend)
    offset.push(COMMA, token('number', `#${numberText(displacement)}`));
  if (extend || scale > 1)
    offset.push(COMMA, token('keyword', (extend ?? 'lsl') + (scale > 1 ? ` #${Math.log2(scale)}` : '')));
  const open = [token('text', '['), ...shaped(base!)];
  if (writeback === 'post') return [...open, token('text', ']'), ...offset];
  return [...open, ...offset, token('text', writeback ? ']!' : ']')];
}

function isListed(operand: Operand | undefined): boolean {
  return operand?.kind === 'register' && operand.inList === true;
}

function registerTokens({ register, suffix, inList }: RegisterOperand, before?: Operand, after?: Operand): Token[] {
  const [shape, lane = ''] = inList ? suffix.split(/(?=\[)/) : [suffix];
  const tokens = inList && !isListed(before) ? [token('text', '{')] : [];
  tokens.push(registerToken(register));
  if (shape) tokens.push(token('keyword', shape));
  if (inList && !isListed(after)) tokens.push(token('text', `}${lane}`));
  return tokens;
}

/** A small negative number reads best with its sign; a mask or a magic number without. */
function immediateText({ operands: [first] }: Operation, value: bigint): string {
  const bytes = (first?.kind === 'register' && elementBytes(first)) || 8;
  return numberText(value >= -0x1000n ? value : BigInt.asUintN(bytes * 8, value));
}

export function formatArm64(operation: Operation, target: string | null): Token[] {
  const operands = operation.operands.map((operand, position, all): Token[] => {
    if (operand.kind === 'register') return registerTokens(operand, all[position - 1], all[position + 1]);
    if (operand.kind === 'memory') return memoryTokens(operand);
    if (operand.kind === 'address') return [targetToken(operand, target)];
    if (operand.kind === 'immediate') return [token('number', `#${immediateText(operation, operand.value)}`)];
    return [token(operand.text[0] === '#' ? 'number' : 'keyword', operand.text)];
  });
  return joinTokens(operation.mnemonic, operands);
}
