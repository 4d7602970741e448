// A sample's stack. Each function appends to `frames`, whose first entry is the sampled address, and returns the depth.
import { addressAt, uint64At } from '../../model/address.ts';
import { type RecordFormat, SAMPLE } from './sample-layout.ts';

/** A record has at most 64 KiB. */
export const MAX_FRAMES = 8192;
export const BRANCH = { callStack: 1 << 11, hardwareIndex: 1 << 17 } as const;

/** Entries from -4095 up are not addresses but say whose frames follow. */
const LOWEST_CONTEXT_MARKER = -4095;
/** What follows this one is a key to a later record. */
const CONTEXT_DEFERRED = -640;
const BRANCH_BYTES = 24;

export function readCallChain(view: DataView, first: number, end: number, frames: Float64Array): number {
  let depth = 0;
  let interrupted = 0;
  for (let offset = first; offset < end; offset += 8) {
    const address = addressAt(view, offset);
    if (address < 0 && address >= LOWEST_CONTEXT_MARKER) {
      if (address === CONTEXT_DEFERRED) break;
      interrupted = 1;
      continue;
    }
    // The chain's first entry repeats the sampled address, less precisely, unless the kernel's frames were left out.
    if (depth === 0 && frames[0]! < 0 && address >= 0) depth++;
    // The first user frame under a kernel one is where the thread was interrupted, which lies one byte before the
    // return address that the sink expects.
    if (depth > 0) frames[depth] = address + interrupted;
    depth++;
    interrupted = 0;
  }
  return Math.max(depth, 1);
}

/** With `--call-graph lbr` the user's frames are the sources of the calls in the branch stack, after any raw data. */
export function readBranchCallers(
  view: DataView,
  afterChain: number,
  end: number,
  { sampleType, branchSampleType = 0 }: RecordFormat,
  frames: Float64Array,
  known: number,
): number {
  let at = afterChain;
  if (sampleType & SAMPLE.raw && at + 4 <= end) at += 4 + view.getUint32(at, true);
  const count = at + 8 <= end ? uint64At(view, at) : 0;
  at += branchSampleType & BRANCH.hardwareIndex ? 16 : 8;
  if (count === 0 || at + count * BRANCH_BYTES > end) return known;
  let depth = 1;
  while (depth < known && frames[depth - 1]! < 0) depth++;
  for (let index = 0; index < count; index++) frames[depth++] = addressAt(view, at + index * BRANCH_BYTES) + 1;
  return depth;
}
