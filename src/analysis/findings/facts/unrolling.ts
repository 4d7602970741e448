import { isMove, memoryOf } from '../../../isa/facts.ts';
import type { Arch } from '../../../model/operation.ts';
import type { Motion } from './motion.ts';

/** A longer stride comes from a register, whose value is made up. */
const LONGEST_STRIDE = 2 ** 16;
/** The part of the work that must repeat. A compiler may merge the copies' last steps, as in a sum. */
const LEAST_REPEATED = 0.85;
/** Without an array to go by, a counter that steps by less than this is as likely the programmer's. */
const LEAST_COUNTED_FACTOR = 4;
const MOST_COUNTED_FACTOR = 64;

/** Whether the instruction walks through an array. */
export function isSweep({ stride }: Motion): boolean {
  return stride !== null && stride !== 0 && Math.abs(stride) <= LONGEST_STRIDE;
}

/** arm64 loads and stores up to four registers at once. */
function copiesIn(arch: Arch, { instruction, load, store }: Motion): number {
  if (arch !== 'arm64' || !(load ?? store)) return 1;
  const registers = instruction.operands.filter((operand) => operand.kind === 'register');
  return /^(ld|st)(n?p|1$)/.test(instruction.mnemonic) ? registers.length : 1;
}

/** How many evenly spaced places in the same array the sweeps of this kind cover in one iteration. */
function placesCovered(arch: Arch, sweep: Motion, sweeps: readonly Motion[]): number {
  const stride = Math.abs(sweep.stride!);
  const places = new Set<number>();
  for (const other of sweeps) {
    const distance = other.address - sweep.address;
    if (other.stride !== sweep.stride || !other.store !== !sweep.store || Math.abs(distance) > LONGEST_STRIDE) continue;
    const copies = copiesIn(arch, other);
    const bytes = (memoryOf(other.instruction)!.bytes ?? 0) / copies;
    for (let copy = 0; copy < copies; copy++) places.add((((distance + copy * bytes) % stride) + stride) % stride);
  }
  return [...places].every((place) => (place * places.size) % stride === 0) ? places.size : 1;
}

/** The fields of a record also lie evenly spaced, but each gets different work. */
function repeats(arch: Arch, motions: readonly Motion[], factor: number): boolean {
  const counts = new Map<string, number>();
  for (const motion of motions) {
    const { instruction, load, store } = motion;
    const moves = isMove(arch, instruction);
    if (!isSweep(motion) && (!motion.usesData || moves)) continue;
    // One copy may load in an instruction of its own what the next loads as an operand.
    const parts = [isSweep(motion) && load && 'load', store && 'store', !moves && instruction.mnemonic];
    for (const part of parts) if (part) counts.set(part, (counts.get(part) ?? 0) + copiesIn(arch, motion));
  }
  const all = [...counts.values()];
  const repeated = all.reduce((sum, count) => sum + count - (count % factor), 0);
  return repeated > 0 && repeated >= LEAST_REPEATED * all.reduce((sum, count) => sum + count, 0);
}

/** How many copies of one body the iteration holds; 1 where that cannot be told. */
export function unrollFactorOf(arch: Arch, motions: readonly Motion[]): number {
  const sweeps = motions.filter(isSweep);
  const covered = new Set(sweeps.map((sweep) => placesCovered(arch, sweep, sweeps)));
  if (covered.size > 1) return 1;
  const candidates =
    covered.size === 1
      ? covered
      : motions
          .filter(({ writes, growth }) => writes.length > 0 && growth !== null)
          .map(({ growth }) => Math.abs(growth!))
          .filter((step) => step >= LEAST_COUNTED_FACTOR && step <= MOST_COUNTED_FACTOR);
  return [...new Set(candidates)].find((factor) => factor > 1 && repeats(arch, motions, factor)) ?? 1;
}
