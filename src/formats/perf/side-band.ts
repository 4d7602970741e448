// The kernel's records other than samples: what was mapped, which threads came and went, and what was lost.
import { addressAt, type Time, uint64At } from '../../model/address.ts';
import { type EventSink, KERNEL_PID, type Mapping } from '../../model/events.ts';
import { RECORD_HEADER_BYTES } from './sample-layout.ts';

export const RECORD = {
  mmap: 1,
  lost: 2,
  comm: 3,
  exit: 4,
  throttle: 5,
  fork: 7,
  sample: 9,
  mmap2: 10,
  lostSamples: 13,
} as const;

/** The least that the body of each record that matters can hold. */
export const BODY_BYTES: Readonly<Record<number, number>> = {
  [RECORD.mmap]: 32,
  [RECORD.lost]: 16,
  [RECORD.comm]: 8,
  [RECORD.exit]: 16,
  [RECORD.throttle]: 16,
  [RECORD.fork]: 16,
  [RECORD.mmap2]: 64,
  [RECORD.lostSamples]: 8,
};

/** Each type of record gives the high bits of `misc` its own meaning. */
const MISC = { commExec: 1 << 13, mmapData: 1 << 13, forkExec: 1 << 13, buildId: 1 << 14, filteredOut: 1 << 15 };
const CPU_MODE_MASK = 7;
const HYPERVISOR = 3;

/** The addresses of a hypervisor and its guests mean nothing in the host's mappings. */
export function isOfHost(misc: number): boolean {
  return (misc & CPU_MODE_MASK) < HYPERVISOR;
}

/** The text from `start` to the next NUL. */
export function textAt(view: DataView, start: number, end: number): string {
  const bytes = Buffer.from(view.buffer, view.byteOffset + start, Math.max(0, end - start));
  const length = bytes.indexOf(0);
  return bytes.toString('utf8', 0, length < 0 ? bytes.length : length);
}

export function buildIdAt(view: DataView, start: number, size: number): string | null {
  return Buffer.from(view.buffer, view.byteOffset + start, Math.min(size, 20)).toString('hex') || null;
}

function mappingAt(view: DataView, body: number, end: number, extended: boolean, misc: number): Mapping {
  const start = addressAt(view, body + 8);
  const hasBuildId = extended && (misc & MISC.buildId) !== 0;
  return {
    start,
    // Old versions of perf let the kernel's length wrap around.
    end: start + addressAt(view, body + 16),
    fileOffset: addressAt(view, body + 24),
    path: textAt(view, body + (extended ? 64 : 32), end),
    buildId: hasBuildId ? buildIdAt(view, body + 36, view.getUint8(body + 32)) : null,
    inode: extended && !hasBuildId ? uint64At(view, body + 40) || null : null,
  };
}

/** The record must be as long as BODY_BYTES says. `event` is the one that wrote it. */
export function sendSideBand(
  sink: EventSink,
  view: DataView,
  start: number,
  end: number,
  event: number,
  time: Time,
): void {
  const type = view.getUint32(start, true);
  const misc = view.getUint16(start + 4, true);
  const body = start + RECORD_HEADER_BYTES;
  const int32 = (offset: number): number => view.getInt32(body + offset, true);
  switch (type) {
    case RECORD.mmap:
    case RECORD.mmap2:
      if (misc & MISC.mmapData || !isOfHost(misc)) return;
      sink.mapping(int32(0), time, mappingAt(view, body, end, type === RECORD.mmap2, misc));
      return;
    case RECORD.comm:
      sink.name(int32(0), int32(4), time, textAt(view, body + 8, end), (misc & MISC.commExec) !== 0);
      return;
    case RECORD.fork: {
      // perf makes up a fork for each process that was already running, which has nothing of its parent's any more.
      const madeUp = (misc & MISC.forkExec) !== 0 || time === 0;
      sink.fork(int32(0), int32(8), madeUp ? KERNEL_PID : int32(4), int32(12), time);
      return;
    }
    case RECORD.exit:
      sink.exit(int32(0), int32(8), time);
      return;
    case RECORD.lost:
      sink.lost(null, uint64At(view, body + 8));
      return;
    case RECORD.lostSamples:
      if (!(misc & MISC.filteredOut)) sink.lost(event, uint64At(view, body));
      return;
    case RECORD.throttle:
      sink.throttled(event);
      return;
  }
}
