import { jumpTargetOf } from '../analysis/blocks.ts';
import { formatOperation } from '../isa/index.ts';
import type { Instruction } from '../model/instruction.ts';
import type { Syntax, Token } from '../model/operation.ts';

/** A function's instructions with what it takes to print them. */
export interface Code {
  arch: string | null;
  syntax: Syntax;
  instructions: readonly Instruction[];
}

/** What jumps call a row: its offset in hexadecimal, or `L` and its index where the offset is unknown. */
export function labelOf(instructions: readonly Instruction[], row: number): string {
  return instructions[row]?.offset?.toString(16) ?? `L${row}`;
}

/** The first token is the mnemonic. Jumps go to labels, and direct calls to names. */
export function tokensOf({ arch, syntax, instructions }: Code, row: number): Token[] {
  const instruction = instructions[row]!;
  const jump = jumpTargetOf(instruction);
  const target = jump === null ? instruction.target : labelOf(instructions, jump);
  return formatOperation(arch === 'arm64' ? 'arm64' : 'x64', instruction, { syntax, target });
}

export function textOf(pieces: readonly { text: string }[]): string {
  return pieces.map(({ text }) => text).join('');
}
