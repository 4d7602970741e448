import type { Address } from '../model/address.ts';
import type { Flow, MemoryOperand, Operation, Register } from '../model/operation.ts';

/** How an instruction uses an address. */
export type Use =
  | 'none'
  /** It jumps, branches or calls to `at`. */
  | 'target'
  /** It jumps or calls through the pointer stored at `at`. */
  | 'cell'
  /** A vector or floating-point instruction loads `bytes` from `at`. */
  | 'constant'
  /** An integer instruction loads `bytes` from `at`. */
  | 'literal'
  /** It takes the address `at`, of code or of data. */
  | 'address'
  /** It puts some other address, or a part of one, in a register. */
  | 'pointer'
  /** It jumps or calls by way of a register. */
  | 'indirect'
  /** It loads a vector by way of a register. */
  | 'vector-load';

/** The little that must be known of an instruction to tell code from data and to find references. */
export interface Step {
  length: number;
  flow: Flow;
  /** `odd` is valid, but data decodes to it far more often than compilers emit it. `pool` is data that says so. */
  kind: 'plain' | 'padding' | 'odd' | 'invalid' | 'pool';
  use: Use;
  /** An offset from the function's start, which may lie outside it. */
  at: number;
  bytes: number;
}

/** Decodes one function. */
export interface Reader {
  step(offset: number): Step;
  operation(offset: number): Operation;
  close(): void;
}

export type OpenReader = (bytes: Uint8Array, address: Address) => Reader;

/** Registers are given by family. The stack traffic of push, pop, call and return is not listed. */
export interface Effects {
  reads: string[];
  writes: string[];
  load: MemoryOperand | null;
  store: MemoryOperand | null;
}

/** When a branch is taken. `above` and `below` compare without sign, and may include equality; `order` with it. */
export type Condition = 'equal' | 'unequal' | 'above' | 'below' | 'order' | 'other';

/** What an instruction leaves in a register, as `from × scale + amount`, or the value stored there if `loaded`. */
export interface Assignment {
  to: Register;
  from: Register | null;
  scale: number;
  amount: number;
  loaded: boolean;
}

/** What an instruction leaves in a general register, as a sum of scaled registers and a constant. */
export interface Sum {
  to: string;
  terms: [family: string, scale: number][];
  amount: number;
}

/** What each architecture tells about its operations. */
export interface Semantics {
  effects(operation: Operation): Effects;
  assignment(operation: Operation): Assignment | null;
  /** Only the sums that are no assignment. */
  sum(operation: Operation): Sum | null;
  condition(operation: Operation): Condition | null;
  isCompare(operation: Operation): boolean;
  isAtomic(operation: Operation): boolean;
  isDivide(operation: Operation): boolean;
  /** It copies a value to or from a register and computes nothing. */
  isMove(operation: Operation): boolean;
  stackPointer: string;
  framePointer: string;
}

/** An operation whose operands are kept as one piece of text. */
export function opaqueOperation(mnemonic: string, operands: string, flow: Flow): Operation {
  return {
    mnemonic,
    prefixes: [],
    operands: operands ? [{ kind: 'modifier', text: operands }] : [],
    flow,
    vectorBytes: 0,
  };
}
