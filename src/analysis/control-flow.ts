import type { Instruction } from '../model/instruction.ts';
import { type Blocks, blocksOf } from './blocks.ts';
import { type Loop, type Loops, loopsOf } from './loops.ts';

export interface ControlFlow extends Blocks, Loops {}

/** Keeps the search for a stretch short in a huge loop. */
const FARTHEST_BLOCK = 32;

const known = new WeakMap<readonly Instruction[], ControlFlow>();

/** The blocks and loops of a listing, computed once for each. */
export function controlFlowOf(instructions: readonly Instruction[]): ControlFlow {
  let flow = known.get(instructions);
  if (!flow) {
    const blocks = blocksOf(instructions);
    flow = { ...blocks, ...loopsOf(blocks.blocks) };
    known.set(instructions, flow);
  }
  return flow;
}

/** The innermost loop that holds an instruction. */
export function loopAt(flow: ControlFlow, row: number): Loop | null {
  return flow.loopOf[flow.blockOf[row]!] ?? null;
}

/** The instructions of a loop outside its inner loops, in the listing's order. */
export function ownRowsOf(flow: ControlFlow, loop: Loop): number[] {
  return loop.ownBlocks.flatMap((block) => rowsBetween(flow.blocks[block]!));
}

/** Compilers move a loop's rare paths far away. This is the unbroken part around one of its blocks. */
export function stretchOf({ blocks, loopOf }: ControlFlow, loop: Loop, block: number): { first: number; last: number } {
  const inside = (other: number): boolean => {
    let around = Math.abs(other - block) <= FARTHEST_BLOCK ? loopOf[other] : null;
    while (around && around.depth > loop.depth && around.depth <= loop.depth + FARTHEST_BLOCK) around = around.parent;
    return around === loop;
  };
  let [first, last] = [block, block];
  while (inside(first - 1)) first--;
  while (inside(last + 1)) last++;
  return { first: blocks[first]!.first, last: blocks[last]!.last };
}

/** Whether a jump goes back to the entry or the top of a loop that holds it, and not merely to earlier code. */
export function closesLoop(flow: ControlFlow, from: number, to: number): boolean {
  const loop = loopAt(flow, to);
  if (!loop || to > from || from > loop.last) return false;
  return flow.blockOf[to] === loop.header || to === stretchOf(flow, loop, loop.header).first;
}

export function rowsBetween({ first, last }: { first: number; last: number }): number[] {
  return Array.from({ length: last - first + 1 }, (_, step) => first + step);
}
