import type { Instruction } from '../model/instruction.ts';

/** Rows that run one after another. Calls do not end a block. */
export interface Block {
  /** Indices into the instructions; `last` is included. */
  first: number;
  last: number;
  /** Indices into the blocks. An edge that leaves the listing is not here. */
  successors: number[];
  predecessors: number[];
}

export interface Blocks {
  /** In the listing's order. */
  blocks: Block[];
  /** For each instruction, the index of its block. */
  blockOf: Int32Array;
}

export function blocksOf(instructions: readonly Instruction[]): Blocks {
  const targets = new Set(instructions.map(jumpTargetOf));
  const blocks: Block[] = [];
  const blockOf = new Int32Array(instructions.length);
  instructions.forEach((instruction, row) => {
    const previous = instructions[row - 1];
    const leads = !previous || endsBlock(previous) || instruction.gapBefore || isEntry(instruction) || targets.has(row);
    if (leads) blocks.push({ first: row, last: row, successors: [], predecessors: [] });
    blocks.at(-1)!.last = row;
    blockOf[row] = blocks.length - 1;
  });

  const firstReturn = instructions.findIndex(({ flow }) => flow === 'return');
  blocks.forEach((block, index) => {
    const last = instructions[block.last]!;
    const next = instructions[block.last + 1];
    const target = jumpTargetOf(last);
    if (next && !next.gapBefore && fallsThrough(last) && !isDeadPadding(instructions, block, targets)) {
      const outOfLine = firstReturn >= 0 && firstReturn < block.last;
      const throws = outOfLine && last.flow === 'call' && isSlowPath(instructions, blocks[index + 1]!);
      if (!throws) link(blocks, index, index + 1);
    }
    if (target !== null) link(blocks, index, blockOf[target]!);
  });
  linkJumpTables(instructions, blocks);
  return { blocks, blockOf };
}

/** The row that a jump or branch goes to, when it stays in the listing. */
export function jumpTargetOf(instruction: Instruction): number | null {
  return instruction.flow === 'jump' || instruction.flow === 'branch' ? instruction.targetIndex : null;
}

function link(blocks: Block[], from: number, to: number): void {
  if (blocks[from]!.successors.at(-1) === to) return;
  blocks[from]!.successors.push(to);
  blocks[to]!.predecessors.push(from);
}

function fallsThrough({ flow, marks }: Instruction): boolean {
  return flow === 'next' || flow === 'branch' || (flow === 'call' && !marks.includes('uncommon-trap'));
}

function endsBlock(instruction: Instruction): boolean {
  return instruction.flow === 'branch' || !fallsThrough(instruction);
}

function isEntry(instruction: Instruction): boolean {
  return instruction.marks.includes('entry');
}

function isPadding(instructions: readonly Instruction[], { first, last }: Block): boolean {
  return instructions.slice(first, last + 1).every(({ mnemonic, flow }) => mnemonic === 'nop' || flow === 'trap');
}

/** Alignment after a jump never runs, so it is no way into the block that follows. */
function isDeadPadding(instructions: readonly Instruction[], block: Block, targets: Set<number | null>): boolean {
  const previous = instructions[block.first - 1];
  return !!previous && !fallsThrough(previous) && !targets.has(block.first) && isPadding(instructions, block);
}

/**
 * A call that a branch takes aside, and that jumps back to the row after that branch, as V8's stack check does. A call
 * laid out just before it never returns: an edge from there would make a loop of the whole function.
 */
function isSlowPath(instructions: readonly Instruction[], { first, last }: Block): boolean {
  const back = instructions[last]!.flow === 'jump' ? instructions[last]!.targetIndex : null;
  if (back === null || back >= first) return false;
  const check = instructions[back - 1];
  if (check?.flow !== 'branch' || check.targetIndex !== first) return false;
  return instructions.slice(first, last).some(({ flow }) => flow === 'call');
}

function isIndirectJump({ flow, targetIndex, target, fixedTarget, operands }: Instruction): boolean {
  return flow === 'jump' && targetIndex === null && !target && !fixedTarget && operands[0]?.kind !== 'address';
}

/**
 * A jump table's entries are data that no listing has. Blocks that nothing else reaches are taken for the cases of the
 * indirect jump before them, which keeps a loop around a `switch` whole.
 */
function linkJumpTables(instructions: readonly Instruction[], blocks: Block[]): void {
  let dispatch = blocks.findIndex((block) => isIndirectJump(instructions[block.last]!));
  if (dispatch < 0) return;
  blocks.forEach((block, index) => {
    const first = instructions[block.first]!;
    const orphan = index > 0 && block.predecessors.length === 0 && !first.gapBefore && !isEntry(first);
    if (orphan && index !== dispatch && !isPadding(instructions, block)) link(blocks, dispatch, index);
    if (isIndirectJump(instructions[block.last]!)) dispatch = index;
  });
}
