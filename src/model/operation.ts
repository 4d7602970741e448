import type { Address } from './address.ts';

export type Arch = 'x64' | 'arm64';
export type Syntax = 'intel' | 'att';

/** What runs after an instruction. `branch` is conditional; `trap` (int3, ud2, hlt, brk) never falls through. */
export type Flow = 'next' | 'jump' | 'branch' | 'call' | 'return' | 'trap';

export interface Register {
  /** Lower case, as written: `eax`, `ymm3`, `w19`, `v0`. */
  name: string;
  /** The same for every width of one register: `rax` for `al` and `eax`, `zmm3` for `xmm3`, `x19` for `w19`. */
  family: string;
  kind: 'general' | 'vector' | 'mask' | 'other';
  bytes: number | null;
}

export interface RegisterOperand {
  kind: 'register';
  register: Register;
  /** Printed right after the name: `{k1}{z}`, `.4s`, `.d[1]`. */
  suffix: string;
  /** Neighbours with this set form one arm64 list: `{v0.4s, v1.4s}`. */
  inList?: true;
}

export interface MemoryOperand {
  kind: 'memory';
  base: Register | null;
  index: Register | null;
  scale: number;
  displacement: number;
  /** The size of the access, where the source tells it. */
  bytes: number | null;
  segment?: 'fs' | 'gs';
  /** An x64 mask or broadcast: `{k1}`, `{1to8}`. With a broadcast, `bytes` is one element. SVE's `.d`. */
  suffix?: string;
  /** On arm64, how the index is widened (`uxtw`, `sxtw`, `sxtx`), or `mul vl` for a displacement in vectors. */
  extend?: string;
  /** On arm64, the base moves by the displacement or index, before or after the access. */
  writeback?: 'pre' | 'post';
}

export interface ImmediateOperand {
  kind: 'immediate';
  /** Signed at the width of the operation, so `0xfffffff0` beside `eax` is -16. Selectors and counts are unsigned. */
  value: bigint;
}

/** The destination of a direct jump or call, or a PC-relative address on arm64. */
export interface AddressOperand {
  kind: 'address';
  /** Null where imported text gives only a name. */
  address: Address | null;
}

/** A shift, extension, condition, rounding mode or floating-point immediate: `lsl #2`, `ne`, `{rn-sae}`, `#1.5`. */
export interface ModifierOperand {
  kind: 'modifier';
  text: string;
}

export type Operand = RegisterOperand | MemoryOperand | ImmediateOperand | AddressOperand | ModifierOperand;

/** What an instruction does. Decoded bytes and text in any syntax give the same value. */
export interface Operation {
  /** One spelling for each operation: Intel's without size suffixes on x64 (`jge` for `jnl`, `movzx` for `movzbl`). */
  mnemonic: string;
  /** `lock`, `rep` and the like. */
  prefixes: readonly string[];
  /** Destination first. */
  operands: readonly Operand[];
  flow: Flow;
  /** The width that a packed operation works on; 0 for scalar ones, `vmovsd xmm0, [rax]` among them. */
  vectorBytes: number;
}

/** A piece of an instruction's text. */
export interface Token {
  kind: 'mnemonic' | 'register' | 'number' | 'target' | 'keyword' | 'text';
  text: string;
  /** A register's family. */
  family?: string;
}
