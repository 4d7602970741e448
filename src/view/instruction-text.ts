import { jumpTargetOf } from '../analysis/blocks.ts';
import { formatConstant, formatOperation } from '../isa/index.ts';
import type { Instruction, Mark } from '../model/instruction.ts';
import type { Arch, Syntax, Token } from '../model/operation.ts';
import { joined, type Line, padded, plain, styled, widthOf } from './segments.ts';

/** A function's instructions with what it takes to print them. */
export interface Code {
  arch: string | null;
  syntax: Syntax;
  instructions: readonly Instruction[];
}

const MNEMONIC_WIDTH = 7;
/** A longer mnemonic pushes its operands aside instead of widening the column for all. */
const WIDEST_MNEMONIC = 12;
/** A longer instruction pushes its remarks aside in the same way. */
const WIDEST_CODE = 44;

const MARKS: Record<Mark, string> = {
  'safepoint-poll': 'safepoint poll',
  'uncommon-trap': 'uncommon trap',
  'implicit-null-check': 'null check',
  'virtual-call': 'virtual call',
  'embedded-pointer': 'pointer',
  entry: 'entry',
};

function archOf(arch: string | null): Arch {
  return arch === 'arm64' ? 'arm64' : 'x64';
}

/** What jumps call a row: its offset in hexadecimal, or `L` and its index where the offset is unknown. */
export function labelOf(instructions: readonly Instruction[], row: number): string {
  return instructions[row]?.offset?.toString(16) ?? `L${row}`;
}

/** Each row's label: empty where it has no offset and nothing jumps to it. */
export function labelsOf(instructions: readonly Instruction[]): string[] {
  const targets = new Set(instructions.map(jumpTargetOf));
  return instructions.map(({ offset }, row) => (offset !== null || targets.has(row) ? labelOf(instructions, row) : ''));
}

export function mnemonicWidthOf(instructions: readonly Instruction[]): number {
  return Math.min(
    WIDEST_MNEMONIC,
    instructions.reduce((most, { mnemonic }) => Math.max(most, mnemonic.length), MNEMONIC_WIDTH),
  );
}

/** The column in which the remarks of these instructions start. */
export function codeWidthOf(lines: readonly Line[]): number {
  return lines.map(widthOf).reduce((most, width) => (width > WIDEST_CODE ? most : Math.max(most, width)), 0);
}

/** The first token is the mnemonic. Jumps go to labels, and direct calls to names. */
export function tokensOf({ arch, syntax, instructions }: Code, row: number): Token[] {
  const instruction = instructions[row]!;
  const jump = jumpTargetOf(instruction);
  const target = jump === null ? instruction.target : labelOf(instructions, jump);
  return formatOperation(archOf(arch), instruction, { syntax, target });
}

/** An instruction with its operands in a column of their own. */
export function codeLine(code: Code, row: number, mnemonicWidth = MNEMONIC_WIDTH): Line {
  const [mnemonic, ...operands] = tokensOf(code, row).map(({ kind, ...token }) => ({ ...token, style: kind }));
  if (operands[0]) operands[0].text = operands[0].text.trimStart();
  const rest = operands.filter(({ text }) => text);
  return rest.length > 0 ? [...padded([mnemonic!], mnemonicWidth), ...plain(' '), ...rest] : [mnemonic!];
}

/** What the operands do not say: the callee behind a cell or register, a constant's value, marks and bytecode. */
export function remarksLine({ arch, instructions }: Code, row: number): Line {
  const instruction = instructions[row]!;
  const { target, operands, constant, marks, bytecode } = instruction;
  const named = operands.some(({ kind }) => kind === 'address');
  const repeated = bytecode === instructions[row - 1]?.bytecode;
  return joined([
    styled('target', target && !named ? `→ ${target}` : ''),
    styled('number', constant?.length ? `= ${formatConstant(archOf(arch), instruction, constant)}` : ''),
    ...marks.map((mark) => styled('loop', MARKS[mark])),
    styled('comment', repeated ? '' : (bytecode ?? '')),
  ]);
}
