// Text to Operation and back. Loads no decoder and nothing of Node's, so it also runs in a browser.
import type { Arch, Operation, Register, Syntax, Token } from '../model/operation.ts';
import { formatArm64 } from './arm64/format.ts';
import { parseArm64 } from './arm64/parse.ts';
import { registerNamed as arm64Register } from './arm64/registers.ts';
import { formatX64 } from './x64/format.ts';
import { parseX64 } from './x64/parse.ts';
import { registerNamed as x64Register } from './x64/registers.ts';

/** Only a branch target's name makes an instruction longer, and the parsers do not need the name. */
const MAX_TEXT_LENGTH = 4096;

/**
 * Intel (objdump, hsdis, MASM), AT&T or LLVM text, or arm64 text, without its comment. Null when it cannot be read.
 * A bare branch target is hexadecimal, as objdump and perf print it. `syntax` is needed only for an AT&T instruction
 * whose one operand is an absolute address.
 */
export function parseOperation(arch: Arch, text: string, syntax?: Syntax): Operation | null {
  const squeezed = text.slice(0, MAX_TEXT_LENGTH).replace(/\s+/g, ' ').trim();
  return arch === 'x64' ? parseX64(squeezed, syntax) : parseArm64(squeezed);
}

/**
 * The mnemonic with its prefixes, then one space and the operands, if there are any. `target` is printed in place of
 * an address operand.
 */
export function formatOperation(
  arch: Arch,
  operation: Operation,
  options: { syntax: Syntax; target?: string | null },
): Token[] {
  const target = options.target ?? null;
  return arch === 'x64' ? formatX64(operation, options.syntax, target) : formatArm64(operation, target);
}

export function registerNamed(arch: Arch, name: string): Register | null {
  return arch === 'x64' ? x64Register(name) : arm64Register(name);
}
