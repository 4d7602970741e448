// Reduces each instruction to numbers that are equal when two instructions are, at four levels of strictness.
import { type ControlFlow, controlFlowOf, loopAt } from '../../analysis/control-flow.ts';
import { isArch, isCompare, isMove, isPadding, isPcRelative } from '../../isa/facts.ts';
import type { Instruction } from '../../model/instruction.ts';
import type { Arch, Operand, Register } from '../../model/operation.ts';
import { stableName } from '../names.ts';
import { type Addresses, addressesIn } from './addresses.ts';

/**
 * `opcode` is the operation, `shape` adds the kinds of its operands, `form` their numbers, and `exact` the registers
 * and the callee.
 */
export type Level = 'opcode' | 'shape' | 'form' | 'exact';

export interface ComparedListing {
  arch: string | null;
  instructions: readonly Instruction[];
  /** Code may be missing before, after and at its gaps. */
  partial: boolean;
}

export interface KeyedCode extends ComparedListing, Record<Level, number[]> {
  arch: Arch;
  flow: ControlFlow;
  /** Padding, and the later parts of an address: what depends only on where things lie in memory. */
  filler: boolean[];
  /** The other rows. */
  rows: number[];
}

/** `numbers` holds the keys seen so far, and is shared by the listings that are to be compared. */
export function keyedCode(listing: ComparedListing, numbers: Map<string, number>): KeyedCode {
  const { instructions } = listing;
  const arch = isArch(listing.arch) ? listing.arch : 'x64';
  const numberOf = (key: string): number => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
  const { forms, filler } = formsOf(arch, instructions);
  const flow = controlFlowOf(instructions);
  const code: KeyedCode = { ...listing, arch, flow, filler, rows: [], opcode: [], shape: [], form: [], exact: [] };
  const coarse = new Map<number, [opcode: number, shape: number]>();
  instructions.forEach((instruction, row) => {
    const form = numberOf(forms[row]!);
    // Between a loop and the code around one, a likeness short of the form is chance.
    const placed = loopAt(flow, row) ? form : ~form;
    if (!coarse.has(placed)) {
      const opcode = `${opcodeOf(arch, instruction)} ${placed < 0}`;
      coarse.set(placed, [numberOf(opcode), numberOf(`${opcode} ${instruction.operands.map(({ kind }) => kind)}`)]);
    }
    code.opcode.push(coarse.get(placed)![0]);
    code.shape.push(coarse.get(placed)![1]);
    code.form.push(form);
    code.exact.push(numberOf(`${form} ${calleeOf(instruction)} ${familiesOf(instruction)}`));
    if (!filler[row]) code.rows.push(row);
  });
  return code;
}

/** Equal for two listings that differ in no more than addresses, padding and the names of registers. */
export function fingerprintOf(arch: string | null, instructions: readonly Instruction[]): string {
  const { forms, filler } = formsOf(isArch(arch) ? arch : 'x64', instructions);
  return forms.filter((_, row) => !filler[row]).join('\n');
}

/** Null where the callee has no name of its own, which says nothing for or against a change. */
export function calleeOf({ target }: Instruction): string | null {
  return (target && stableName(target)) || null;
}

/** The families of the registers that an instruction names, in order. */
export function familiesOf({ operands }: Instruction): string[] {
  const families: string[] = [];
  for (const operand of operands) {
    if (operand.kind === 'register') families.push(operand.register.family);
    if (operand.kind !== 'memory' || isPcRelative(operand)) continue;
    if (operand.base) families.push(operand.base.family);
    if (operand.index) families.push(operand.index.family);
  }
  return families;
}

/** On x64 one mnemonic may load, store, copy or set a constant, and those have nothing else in common. */
function opcodeOf(arch: Arch, instruction: Instruction): string {
  const { flow, operands } = instruction;
  // AVX spells SSE's operations with a v.
  const mnemonic = instruction.mnemonic.replace(/^v/, '');
  if (flow === 'branch') return flow;
  if (isMove(arch, instruction)) return `${mnemonic} ${operands[0]?.kind === 'memory' ? 'store' : operands[1]?.kind}`;
  return flow === 'next' && !isCompare(arch, instruction) ? `${mnemonic} ${operands[0]?.kind}` : mnemonic;
}

function formsOf(arch: Arch, instructions: readonly Instruction[]): { forms: string[]; filler: boolean[] } {
  const addresses = addressesIn(arch, instructions);
  const forms: string[] = [];
  const filler: boolean[] = [];
  instructions.forEach((instruction, row) => {
    const { prefixes, mnemonic, operands, flow } = instruction;
    forms.push(
      operands.reduce((form, it) => `${form} ${operandForm(it, flow, row, addresses)}`, `${prefixes} ${mnemonic}`),
    );
    // One trap ends a path; those after it, or after a jump, only fill space.
    const previous = instructions[row - 1];
    const isDead = previous && previous.flow !== 'next' && previous.flow !== 'call' && previous.flow !== 'branch';
    filler.push(isPadding(instruction) || addresses.continuations.has(row) || (flow === 'trap' && !!isDead));
  });
  return { forms, filler };
}

function registerForm(register: Register | null): string {
  return register ? `${register.kind}${register.bytes}` : '';
}

function operandForm(operand: Operand, flow: Instruction['flow'], row: number, addresses: Addresses): string {
  switch (operand.kind) {
    case 'register':
      // An address that happens to be low is loaded into half of the register.
      return addresses.immediates.has(row) ? operand.register.kind : registerForm(operand.register) + operand.suffix;
    case 'immediate':
      return addresses.immediates.has(row) ? '@' : `${operand.value}`;
    case 'address':
      return '@';
    case 'modifier':
      return operand.text;
    case 'memory': {
      // A runtime calls one function directly or through its cell, depending on when and where it was compiled.
      if (isPcRelative(operand) && flow !== 'next') return '@';
      const { base, index, scale, displacement, segment, suffix, extend, writeback } = operand;
      const offset = addresses.displacements.has(row) ? '@' : displacement;
      return `[${[segment, registerForm(base), registerForm(index), scale, offset, suffix, extend, writeback]}]`;
    }
  }
}
