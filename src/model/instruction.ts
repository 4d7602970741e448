import type { Address } from './address.ts';
import type { Operation, Syntax } from './operation.ts';

/** One level of an inline chain. */
export interface Scope {
  method: string;
  file: string | null;
  line: number | null;
  bci: number | null;
  /** The source line itself, trimmed. */
  text: string | null;
}

/** What the runtime says of an instruction. `embedded-pointer`: its immediate points to an object or to metadata. */
export const MARKS = [
  'safepoint-poll',
  'uncommon-trap',
  'implicit-null-check',
  'virtual-call',
  'entry',
  'embedded-pointer',
] as const;
export type Mark = (typeof MARKS)[number];

/** Percentages from 0 to 100. A row with no samples has 0; null means that the source does not say. */
export interface Share {
  ofFunction: number | null;
  ofTotal: number | null;
}

/** One row of a listing: an operation, its place, and its cost. */
export interface Instruction extends Operation {
  /** From the function's start, or the listing's where that is unknown. */
  offset: number | null;
  length: number | null;
  /** How imported text spelled the mnemonic (`incq`, `jnl`), and in which syntax. */
  written?: { mnemonic: string; syntax: Syntax };
  /** Code that the source left out precedes this row. */
  gapBefore: boolean;
  /** The index of the row that a jump or branch goes to; null when it leaves the listing or is indirect. */
  targetIndex: number | null;
  /** The readable name of the function called or jumped to. */
  target: string | null;
  /** A call or jump through memory or a register that always reaches one function: a cell, not a virtual call. */
  fixedTarget: boolean;
  /** The bytes of the constant that the instruction loads. */
  constant: Uint8Array | null;
  /** Innermost first. */
  scopes: readonly Scope[];
  /** The innermost scope's bytecode with what it refers to: `getfield data`. */
  bytecode: string | null;
  marks: readonly Mark[];
  /** One for each of the profile's events. */
  shares: readonly Share[];
  /** Samples of the first event. */
  samples: number | null;
  nsPerOp: number | null;
}

/** The scopes of the instructions that start in [start, end), as offsets. */
export interface ScopeRange {
  start: number;
  end: number;
  scopes: readonly Scope[];
  bytecode: string | null;
}

/** Where a function's samples fell. The columns run in parallel, by rising offset. */
export interface Hits {
  offsets: number[];
  /** Samples of the first event. */
  samples: number[];
  /** For each event, a column of percentages of the whole profile. */
  percents: number[][];
  nsPerOp: number[] | null;
}

/** Everything that a listing is decoded from; this is what a saved profile holds. Maps are by instruction offset. */
export interface MachineCode {
  address: Address;
  bytes: Uint8Array;
  /** Offsets besides 0 and the hits where an instruction is known to start. */
  entries: readonly number[];
  hits: Hits;
  targets: ReadonlyMap<number, string>;
  constants: ReadonlyMap<number, Uint8Array>;
  /** Sorted and disjoint. */
  scopes: readonly ScopeRange[];
  marks: ReadonlyMap<number, readonly Mark[]>;
}

/** A function's code. Both members may be computed on first use, so read them only for functions that are shown. */
export interface Listing {
  readonly instructions: readonly Instruction[];
  /** Null for imported text. */
  readonly code: MachineCode | null;
}
