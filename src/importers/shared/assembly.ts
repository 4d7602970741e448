import { linkInstructions, parseOperation, registerNamed } from '../../isa/index.ts';
import { type Address, addressFromHex } from '../../model/address.ts';
import type { Instruction, Share } from '../../model/instruction.ts';
import type { Arch, Operation, Syntax } from '../../model/operation.ts';
import { detached } from './lines.ts';

/** Where a direct jump or call goes, as it was written. */
export interface Destination {
  /** An address, or in `perf annotate --stdio2` an offset. */
  number: Address | null;
  symbol: string | null;
  /** From the symbol's start. */
  offset: number;
}

/** An operation, and how its text spelled it. */
export interface Spelled extends Operation {
  written?: Instruction['written'];
}

export interface Statement {
  operation: Spelled;
  destination: Destination | null;
}

const NONE: readonly never[] = [];

// mov    %rdi,%rax    vmovsd xmm1,qword ptr [rbp+10h]    jne 1f
const X64 = /%[a-z]|\b(?:[re](?:[a-d]x|[sd]i|[bsi]p)|r\d+[dwb]|[xyz]mm\d+)\b|^(?:j[a-z]+|call|push|pop)\b/;
// ldr x0, [x1, #8]    fmla v0.4s, v1.4s, v2.4s    b.ne 2c
const ARM64 = /\b(?:[xw](?:\d\d?|zr)|[vz]\d\d?\.\d*[bhsd])\b|^b\.[a-z]{2}\b/;
const VOTING_ROWS = 200;

/** Null for another architecture. */
export function archOf(rows: Iterable<{ text: string }>): Arch | null {
  const votes = { x64: 0, arm64: 0, rows: 0 };
  for (const { text } of rows) {
    if (ARM64.test(text)) votes.arm64++;
    else if (X64.test(text)) votes.x64++;
    if (text.includes(',') && ++votes.rows === VOTING_ROWS) break;
  }
  const arch = votes.arm64 > votes.x64 ? 'arm64' : 'x64';
  return votes[arch] * 4 >= votes.rows ? arch : null;
}

/** Everything before the destination of a direct jump or call, or the address that `adr` computes. */
const BEFORE_DESTINATION: Record<Arch, RegExp> = {
  // jne 1f    bnd jmp 1020    callq 0x00007fb5e00e5e88
  x64: /^(?:(?:bnd|ds|cs|addr32|data16|rex\.W) )*(?:j[a-z]{1,4}|call[lq]?|loop[nez]{0,2}|xbegin) (?:short |near )?(?![*[(%]|[a-z]word |[QD]WORD )/,
  // b.ne 2c    cbz x1, 34    tbnz x20, #63, 260    adrp x0, 4000    ldr q0, 1a0
  arm64: /^(?:bl? |bc?\.[a-z]{2} |(?:cbn?z|adrp?) \w+, ?|tbn?z \w+, ?#?\w+, ?|ldr(?:sw)? \w+, ?(?![ []))#?/,
};

export function startsWithDirectBranch(arch: Arch, text: string): boolean {
  return BEFORE_DESTINATION[arch].test(text);
}

// 54    0x00007f291c0c4080    24eeeb9df76h    1182 <sum+0x39>
const NUMBERED = /^(?:0x)?([0-9a-f]{1,16})h?(?: <(.*)>)?$/;
// Stub::jlong_disjoint_arraycopy+72 0x00007fb5e00e5e88
const NAMED_AND_NUMBERED = /^(.*) 0x([0-9a-f]{1,16})$/;
// sum+0x39    Stub::jlong_disjoint_arraycopy+72
const DISPLACED = /\+(0x[0-9a-f]{1,16}|\d{1,9})$/;

function destinationOf(text: string): Destination {
  const numbered = NUMBERED.exec(text);
  const named = numbered ? null : NAMED_AND_NUMBERED.exec(text);
  const digits = numbered?.[1] ?? named?.[2];
  const symbol = numbered ? numbered[2] : (named?.[1] ?? text);
  const displaced = symbol ? DISPLACED.exec(symbol) : null;
  const offset = displaced?.[1] ?? '0';
  return {
    number: digits === undefined ? null : addressFromHex(digits),
    symbol: symbol && symbol !== '?' ? symbol.slice(0, displaced?.index) : null,
    offset: offset.startsWith('0x') ? addressFromHex(offset.slice(2)) : Number(offset),
  };
}

// lea 0x2f3a(%rip),%rdi # 4010 <table>    mov x11, #0x9070 // #36976
const COMMENT = / (?:#(?: |$)|\/\/)/;

/** Splits an instruction from its disassembler's comment. */
export function splitComment(text: string): [code: string, comment: string] {
  const at = text.search(COMMENT);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at)];
}

export const PREFIX = /lock|rep[a-z]*|bnd|notrack|data(?:16|32)|addr32|[c-gs]s|rex[\w.]*|xacquire|xrelease|\{\w+\}/;
const MNEMONIC = new RegExp(`^(?:(?:${PREFIX.source});? )*[^ ]*`);

/** Reads instruction text whose spaces are squeezed. Listings repeat themselves, so each text is parsed once. */
export class Assembly {
  readonly arch: Arch;
  readonly #operations = new Map<string, Spelled | null>();

  constructor(arch: Arch) {
    this.arch = arch;
  }

  /** Null when the text is no instruction. */
  read(code: string): Statement | null {
    const head = BEFORE_DESTINATION[this.arch].exec(code)?.[0];
    const tail = code.slice(head?.length);
    const direct = head !== undefined && !(this.arch === 'x64' && registerNamed(this.arch, tail));
    const operation = this.#parse(direct ? `${head}0x0` : code);
    return operation && { operation, destination: direct ? destinationOf(tail) : null };
  }

  #parse(slice: string): Spelled | null {
    const known = this.#operations.get(slice);
    if (known !== undefined) return known;
    const text = detached(slice);
    const parsed = parseOperation(this.arch, text) ?? dataOf(text) ?? (this.arch === 'x64' ? withSymbol(text) : null);
    const syntax: Syntax = /[%$]/.test(text) ? 'att' : 'intel';
    const operation = parsed && { ...parsed, written: { mnemonic: MNEMONIC.exec(text)![0], syntax } };
    this.#operations.set(text, operation);
    return operation;
  }
}

// (bad)    .byte 0xf    data16    What a disassembler makes of data.
const DATA = new RegExp(
  String.raw`^(\((?:bad|unknown)\)|\.(?:byte|short|word|long|quad)|(?:(?:${PREFIX.source})(?: |$))+$)(?: (.*))?$`,
);

function dataOf(text: string): Operation | null {
  const [, mnemonic, rest = ''] = DATA.exec(text) ?? [];
  return mnemonic ? { ...unreadOperation(rest), mnemonic } : null;
}

// lea values.0,%r12    incl counter    `--stdio2` prints the symbol in place of a RIP-relative operand.
const TAKES_SYMBOL =
  /^((?:lock )?v?(?:mov|ad[cd]|sub|sbb|i?mul|p?(?:and|x?or|cmp)|u?comi|lea|test|xadd|xchg|b[st]|s[ah][lr]|(?=inc|dec))\w*) (.*)$/;
const SYMBOL = /^[A-Za-z_.][\w.@$:]*(?:\+0x[0-9a-f]+)?$/;

function withSymbol(text: string): Operation | null {
  const [, mnemonic, written = ''] = TAKES_SYMBOL.exec(text) ?? [];
  const parts = written.split(/, ?/);
  const at = parts.findIndex((part) => SYMBOL.test(part) && !registerNamed('x64', part));
  if (at < 0 || (parts.length === 1 && !/^(?:lock )?(?:inc|dec)[bwlq]?$/.test(mnemonic!))) return null;
  const att = parts.length === 1 || /[%$]/.test(parts.toSpliced(at, 1).join());
  const operation = parseOperation('x64', `${mnemonic} ${parts.with(at, att ? '(%rip)' : '[rip]').join()}`);
  const symbol = { kind: 'modifier' as const, text: parts[at]! };
  return operation && { ...operation, operands: operation.operands.map((it) => (it.kind === 'memory' ? symbol : it)) };
}

/** Stands in for a row that could not be read, so that it keeps its place and its samples. */
export function unreadOperation(text: string): Operation {
  const operands = text ? [{ kind: 'modifier' as const, text }] : NONE;
  return { mnemonic: '(unknown)', prefixes: NONE, operands, flow: 'next', vectorBytes: 0 };
}

/** A row that says no more than its operation and its cost. */
export function blankInstruction(operation: Spelled, shares: readonly Share[]): Instruction {
  return {
    mnemonic: operation.mnemonic,
    prefixes: operation.prefixes,
    operands: operation.operands,
    flow: operation.flow,
    vectorBytes: operation.vectorBytes,
    written: operation.written,
    offset: null,
    length: null,
    gapBefore: false,
    targetIndex: null,
    target: null,
    fixedTarget: false,
    constant: null,
    scopes: NONE,
    bytecode: null,
    marks: NONE,
    shares,
    samples: null,
    nsPerOp: null,
  };
}

/** Sets the address that a direct jump or call goes to. */
export function aim(instruction: Instruction, address: Address | null): void {
  instruction.operands = instruction.operands.with(-1, { kind: 'address', address });
}

/** Fills in what follows from the rows' offsets: their lengths, and the rows that jumps go to. */
export function link(arch: Arch, instructions: Instruction[], destinationOffsets: ReadonlyMap<number, number>): void {
  const rowAt = new Map<number | null, number>();
  instructions.forEach((instruction, row) => {
    const { offset } = instruction;
    const next = instructions[row + 1];
    rowAt.set(offset, row);
    if (offset !== null && next && next.offset !== null && next.offset > offset && !next.gapBefore)
      instruction.length = next.offset - offset;
  });
  for (const [row, offset] of destinationOffsets) {
    const instruction = instructions[row]!;
    if (instruction.flow !== 'jump' && instruction.flow !== 'branch') continue;
    instruction.targetIndex = rowAt.get(offset) ?? null;
    if (instruction.targetIndex !== null) instruction.target = null;
  }
  linkInstructions(arch, instructions, []);
}
