// Which instructions run often. A cheap instruction may get no sample however often it runs, so heat is spread along
// the paths that the sampled code must have taken.
import type { Instruction } from '../../../model/instruction.ts';
import { type ControlFlow, controlFlowOf, rowsBetween } from '../../control-flow.ts';
import { localPercents } from '../../cost.ts';
import type { Loop } from '../../loops.ts';

// Percentages of a function's samples.
const HOT_LOOP = 10;
const HOT_BLOCK = 1;
/** Where loops take this much, the code around them runs too seldom to matter. */
const LOOP_BOUND = 50;
const LEAST_BLOCK_SAMPLES = 3;
/** A detour is part of a loop's usual path if its instructions get this fraction of the loop's average samples. */
const USUAL_DENSITY = 0.15;

interface Heat extends ControlFlow {
  /** By block. */
  percents: number[];
  rows?: Set<number>;
}

const known = new WeakMap<readonly Instruction[], Heat>();

function heatOf(instructions: readonly Instruction[]): Heat {
  let heat = known.get(instructions);
  if (!heat) {
    const flow = controlFlowOf(instructions);
    const percents = flow.blocks.map(() => 0);
    for (const [row, percent] of localPercents(instructions).entries()) percents[flow.blockOf[row]!]! += percent;
    heat = { ...flow, percents };
    known.set(instructions, heat);
  }
  return heat;
}

function ownPercent({ percents }: Heat, loop: Loop): number {
  return loop.ownBlocks.reduce((sum, block) => sum + percents[block]!, 0);
}

/** The loops that are hot apart from the loops inside them. */
export function hotLoopsOf(instructions: readonly Instruction[]): Loop[] {
  const heat = heatOf(instructions);
  return heat.loops.filter((loop) => ownPercent(heat, loop) >= HOT_LOOP);
}

/** The rows of a usual iteration, in the order in which they run. Empty if every iteration enters an inner loop. */
export function usualIterationOf(instructions: readonly Instruction[], loop: Loop): number[] {
  const heat = heatOf(instructions);
  const { blocks, loopOf, percents } = heat;
  const sizeOf = (block: number): number => blocks[block]!.last - blocks[block]!.first + 1;
  const average = ownPercent(heat, loop) / loop.ownBlocks.reduce((sum, block) => sum + sizeOf(block), 0);
  const gainOf = (block: number): number => percents[block]! - sizeOf(block) * (USUAL_DENSITY * average || 1);

  // The best path through the body, which has no cycle once the edges to the header are gone.
  const isBody = (block: number): boolean => loopOf[block] === loop && block !== loop.header;
  const waiting = new Map(
    loop.ownBlocks.map((block) => [block, blocks[block]!.predecessors.filter((from) => loopOf[from] === loop).length]),
  );
  const best = new Map([[loop.header, { gain: 0, from: -1 }]]);
  const ready = [loop.header, ...loop.ownBlocks.filter((block) => isBody(block) && waiting.get(block) === 0)];
  for (const from of ready) {
    for (const to of blocks[from]!.successors.filter(isBody)) {
      const gain = (best.get(from)?.gain ?? -Infinity) + gainOf(to);
      if (gain > (best.get(to)?.gain ?? -Infinity)) best.set(to, { gain, from });
      waiting.set(to, waiting.get(to)! - 1);
      if (waiting.get(to) === 0) ready.push(to);
    }
  }
  const [latch] = loop.latches.filter((block) => best.has(block)).sort((a, b) => best.get(b)!.gain - best.get(a)!.gain);
  const path: number[] = [];
  for (let block = latch ?? -1; block >= 0; block = best.get(block)!.from) path.push(block);
  return path.reverse().flatMap((block) => rowsBetween(blocks[block]!));
}

function hotBlocksOf(instructions: readonly Instruction[], heat: Heat): Set<number> {
  const { blocks, blockOf, loopOf, percents } = heat;
  const loops = new Set<Loop | null>(hotLoopsOf(instructions));
  const inLoops = percents.reduce((sum, percent, block) => sum + (loops.has(loopOf[block]!) ? percent : 0), 0);
  const samplesOf = (block: number): number =>
    rowsBetween(blocks[block]!).reduce((sum, row) => sum + (instructions[row]!.samples ?? Infinity), 0);
  const hot = new Set(
    [...blocks.keys()].filter(
      (block) =>
        percents[block]! >= HOT_BLOCK &&
        (inLoops < LOOP_BOUND || loops.has(loopOf[block]!)) &&
        samplesOf(block) >= LEAST_BLOCK_SAMPLES,
    ),
  );
  // The only way into a block ran as often as the block, and so did the only way out.
  for (const block of hot) {
    const { predecessors, successors, last } = blocks[block]!;
    const onlyWays = [predecessors, instructions[last]!.flow === 'branch' ? [] : successors];
    for (const ways of onlyWays) if (ways.length === 1 && loopOf[ways[0]!] === loopOf[block]) hot.add(ways[0]!);
  }
  for (const loop of loops) for (const row of usualIterationOf(instructions, loop!)) hot.add(blockOf[row]!);
  return hot;
}

/** The rows that run often, in the listing's order. */
export function hotPathOf(instructions: readonly Instruction[]): ReadonlySet<number> {
  const heat = heatOf(instructions);
  heat.rows ??= new Set(
    [...hotBlocksOf(instructions, heat)].sort((a, b) => a - b).flatMap((block) => rowsBetween(heat.blocks[block]!)),
  );
  return heat.rows;
}
