import type { Instruction } from '../../../model/instruction.ts';
import type { Profile } from '../../../model/profile.ts';
import { hotPathOf } from './hot-path.ts';

const MOST_DECODED = 12;
/** A larger function is slow to decode, and makes so many calls that naming it says little. */
const LARGEST_BYTES = 4096;

/**
 * The hottest of the user's functions that makes such a call on its hot path. A caller of a costly helper often has
 * few samples of its own, and call stacks miss it where the helper keeps no frame.
 */
export function hottestCallerOf({ functions }: Profile, isCall: (instruction: Instruction) => boolean): string | null {
  const candidates = functions.filter(({ role }) => role === 'user').slice(0, MOST_DECODED);
  const caller = candidates.find((func) => {
    const instructions = ((func.size ?? 0) <= LARGEST_BYTES && func.listing?.instructions) || [];
    return [...hotPathOf(instructions)].some((row) => instructions[row]!.flow === 'call' && isCall(instructions[row]!));
  });
  return caller?.name ?? null;
}
