import { conditionOf, isCompare, isMove, memoryOf } from '../../../isa/facts.ts';
import type { Instruction } from '../../../model/instruction.ts';
import type { Arch } from '../../../model/operation.ts';
import type { Loop } from '../../loops.ts';
import { bumpAllocationAt } from './helpers.ts';
import { usualIterationOf } from './hot-path.ts';
import { type Motion, motionsOf } from './motion.ts';
import { isSweep, unrollFactorOf } from './unrolling.ts';

/** How a loop walks through memory. */
export interface LoopShape {
  /** How far one iteration of the machine code advances, in the array where it advances most. */
  bytesPerStep: number;
  /** The size of one access there. */
  elementBytes: number;
  /** 0 for a scalar loop. */
  vectorBytes: number;
  /** How many copies of the source loop's body one iteration holds. */
  factor: number;
  /** It uses a small part of each cache line that it steps over. */
  sparse: boolean;
  /** It also accesses addresses that it computes from the data. */
  gathers: boolean;
  /** It branches on the data. */
  branches: boolean;
}

/** Scalar floating-point code also takes signs, clears and selects with these. */
const ALSO_SCALAR = /^v?(p?(andn?|x?or|blend|unpck|shuf|ternlog)|movi$|b(sl|it|if)$|orr$|eor$)/;

function isPackedArithmetic(arch: Arch, { instruction, usesData }: Motion): boolean {
  const { vectorBytes, mnemonic } = instruction;
  return usesData && vectorBytes > 0 && !isMove(arch, instruction) && !ALSO_SCALAR.test(mnemonic);
}

function branchesOnData(arch: Arch, motions: readonly Motion[]): boolean {
  let comparedData = false;
  return motions.some(({ instruction, usesData, reads }) => {
    if (isCompare(arch, instruction)) comparedData = usesData;
    else if (instruction.flow === 'branch') {
      const onData = reads.length > 0 ? usesData : comparedData && conditionOf(arch, instruction) !== 'other';
      comparedData = false;
      return onData;
    }
    return false;
  });
}

const CACHE_LINE_BYTES = 64;
const LONGEST_ITERATION = 2000;

const known = new WeakMap<Loop, Motion[]>();

/** What moves in a loop's usual iteration. Empty if that makes a call, which leaves little to say about the loop. */
export function loopMotionsOf(arch: Arch, instructions: readonly Instruction[], loop: Loop): Motion[] {
  if (!known.has(loop)) {
    const rows = usualIterationOf(instructions, loop);
    const opaque =
      rows.length > LONGEST_ITERATION ||
      rows.some((row) => instructions[row]!.flow === 'call' || instructions[row]!.mnemonic[0] === '(');
    known.set(loop, opaque ? [] : motionsOf(arch, instructions, rows));
  }
  return known.get(loop)!;
}

/** Null unless the loop steps through memory by a constant, and is plainly either scalar or vector code. */
export function loopShapeOf(arch: Arch, instructions: readonly Instruction[], loop: Loop): LoopShape | null {
  const motions = loopMotionsOf(arch, instructions, loop);
  const bytesOf = ({ instruction }: Motion): number => memoryOf(instruction)!.bytes ?? 0;
  const vectorBytesOf = (motion: Motion): number =>
    bytesOf(motion) >= 8 && !/broadcast|dup|ld1r/.test(motion.instruction.mnemonic)
      ? motion.instruction.vectorBytes
      : 0;
  const [widest] = motions
    .filter(isSweep)
    .sort(
      (a, b) =>
        vectorBytesOf(b) - vectorBytesOf(a) || Math.abs(b.stride!) - Math.abs(a.stride!) || bytesOf(b) - bytesOf(a),
    );
  // SVE code does not say how wide its vectors are.
  if (!widest || motions.some((motion) => isSweep(motion) && bytesOf(motion) === 0)) return null;
  // Filling in new objects also steps through memory, but through no array.
  if (motions.some(({ row }) => bumpAllocationAt(arch, instructions, row))) return null;
  const vectorBytes = vectorBytesOf(widest);
  if (vectorBytes === 0 && motions.some((motion) => isPackedArithmetic(arch, motion))) return null;
  const bytesPerStep = Math.abs(widest.stride!);
  const factor = unrollFactorOf(arch, motions);
  const bytesUsed = motions.reduce((sum, motion) => sum + (motion.stride === widest.stride ? bytesOf(motion) : 0), 0);
  return {
    bytesPerStep,
    elementBytes: bytesOf(widest),
    vectorBytes,
    factor,
    sparse: bytesPerStep >= CACHE_LINE_BYTES * factor && bytesUsed <= bytesPerStep / 4,
    gathers: motions.some(({ stride }) => stride === null),
    branches: branchesOnData(arch, motions),
  };
}
