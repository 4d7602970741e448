// Code as binutils spells it, which is what the perf and perfasm layouts hold.
import { formatOperation } from '../../isa/index.ts';
import type { Instruction } from '../../model/instruction.ts';
import type { Syntax, Token } from '../../model/operation.ts';
import type { Identity } from '../../model/profile.ts';

const MNEMONIC_WIDTH = 6;

/** As the runtime spelled it, but demangled. */
export function symbolOf({ name, symbol }: Identity): string {
  return /^_?_[ZR]/.test(symbol) ? name : symbol;
}

/** `target` stands in place of a direct destination. */
export function codeText(arch: string | null, instruction: Instruction, syntax: Syntax, target: string | null): string {
  const [mnemonic, ...operands] = formatOperation(arch === 'arm64' ? arch : 'x64', instruction, { syntax, target });
  const spell = ({ kind, text }: Token): string => {
    if (arch === 'arm64') return text;
    if (kind === 'keyword' && /^(?:[a-z]*word|t?byte)$/.test(text)) return `${text.toUpperCase()} PTR`;
    return text === ', ' ? ',' : text;
  };
  return (mnemonic!.text.padEnd(MNEMONIC_WIDTH) + operands.map(spell).join('')).trimEnd();
}

export function isDirect({ operands }: Instruction): boolean {
  return operands.at(-1)?.kind === 'address';
}
