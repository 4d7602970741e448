import { addressAt, type Time, uint64At } from '../../model/address.ts';
import type { EventSink } from '../../model/events.ts';
import { layoutOf, RECORD_HEADER_BYTES, type RecordFormat, SAMPLE, type SampleLayout } from './sample-layout.ts';

const RECORD = { mmap: 1, lost: 2, comm: 3, exit: 4, throttle: 5, fork: 7, sample: 9, mmap2: 10 } as const;
const MISC_COMM_EXEC = 1 << 13;
const MISC_MMAP_DATA = 1 << 13;
const MISC_BUILD_ID = 1 << 14;
/** Entries of a call chain from -4095 up are not addresses but say whose frames follow. */
const LOWEST_CONTEXT_MARKER = -4095;
/** A record has at most 64 KiB. */
const MAX_FRAMES = 8192;

/** Turns the kernel's perf records into calls of a sink, for a live ring and for a perf.data file alike. */
export class RecordDecoder {
  /** The time of the latest record so far. */
  latestTime: Time = 0;
  readonly #sink: EventSink;
  readonly #byId = new Map<number, SampleLayout>();
  readonly #frames = new Float64Array(MAX_FRAMES);
  /** All events keep their id in the same place, so the first one's layout finds it. */
  #first: SampleLayout | null = null;

  constructor(sink: EventSink) {
    this.#sink = sink;
  }

  addEvent(event: number, format: RecordFormat, ids: readonly number[]): void {
    const layout = layoutOf(event, format);
    this.#first ??= layout;
    for (const id of ids) this.#byId.set(id, layout);
  }

  /** Decodes the whole records that fill the first `length` bytes. */
  decodeAll(view: DataView, length: number): void {
    for (let start = 0; start < length; ) {
      const end = start + view.getUint16(start + 6, true);
      this.decode(view, start, end);
      start = end;
    }
  }

  /** Decodes one record, and ignores the types that a profile does not need. */
  decode(view: DataView, start: number, end: number): void {
    const type = view.getUint32(start, true);
    if (type === RECORD.sample) this.#sample(view, start, end);
    else this.#sideBand(type, view, start, end);
  }

  #layoutAt(view: DataView, idOffset: number): SampleLayout {
    return (idOffset >= 0 && this.#byId.get(uint64At(view, idOffset))) || this.#first!;
  }

  #timeAt(view: DataView, offset: number): Time {
    // Records without a time are in the order of the file.
    const time = offset >= 0 ? uint64At(view, offset) : this.latestTime + 1;
    if (time > this.latestTime) this.latestTime = time;
    return time;
  }

  #sample(view: DataView, start: number, end: number): void {
    const { id } = this.#first!;
    const layout = this.#layoutAt(view, id < 0 ? -1 : start + id);
    const frames = this.#frames;
    frames[0] = layout.ip < 0 ? 0 : addressAt(view, start + layout.ip);
    const depth = layout.format.sampleType & SAMPLE.callchain ? this.#callers(view, start + layout.fixedEnd, end) : 1;
    this.#sink.sample(
      layout.event,
      layout.tid < 0 ? 0 : view.getInt32(start + layout.tid, true),
      layout.tid < 0 ? 0 : view.getInt32(start + layout.tid + 4, true),
      this.#timeAt(view, layout.time < 0 ? -1 : start + layout.time),
      layout.period < 0 ? layout.format.period : uint64At(view, start + layout.period),
      frames,
      depth,
    );
  }

  /** Appends a call chain's return addresses to the sampled address, and returns the depth. */
  #callers(view: DataView, chain: number, end: number): number {
    const frames = this.#frames;
    const chainEnd = Math.min(end, chain + 8 + 8 * view.getUint32(chain, true));
    let depth = 0;
    let interrupted = 0;
    for (let offset = chain + 8; offset + 8 <= chainEnd; offset += 8) {
      const address = addressAt(view, offset);
      if (address < 0 && address >= LOWEST_CONTEXT_MARKER) {
        interrupted = 1;
        continue;
      }
      // The chain's first entry repeats the sampled address, less precisely. The first user frame under a kernel one
      // is where the thread was interrupted, which lies one byte before the return address that the sink expects.
      if (depth > 0) frames[depth] = address + interrupted;
      depth++;
      interrupted = 0;
    }
    return Math.max(depth, 1);
  }

  #sideBand(type: number, view: DataView, start: number, end: number): void {
    const { trailerId } = this.#first!;
    const layout = this.#layoutAt(view, trailerId < 0 ? -1 : end - trailerId);
    const time = this.#timeAt(view, layout.trailerTime < 0 ? -1 : end - layout.trailerTime);
    const misc = view.getUint16(start + 4, true);
    const body = start + RECORD_HEADER_BYTES;
    const int32 = (offset: number): number => view.getInt32(body + offset, true);
    const bytesFrom = (offset: number): Buffer =>
      Buffer.from(view.buffer, view.byteOffset + body + offset, end - body - offset);
    const textFrom = (offset: number): string => bytesFrom(offset).toString('utf8').split('\0', 1)[0]!;

    switch (type) {
      case RECORD.mmap:
      case RECORD.mmap2: {
        if (misc & MISC_MMAP_DATA) return;
        const address = addressAt(view, body + 8);
        const hasBuildId = type === RECORD.mmap2 && (misc & MISC_BUILD_ID) !== 0;
        this.#sink.mapping(int32(0), time, {
          start: address,
          end: address + uint64At(view, body + 16),
          fileOffset: addressAt(view, body + 24),
          path: textFrom(type === RECORD.mmap2 ? 64 : 32),
          buildId: hasBuildId ? bytesFrom(36).toString('hex', 0, view.getUint8(body + 32)) || null : null,
          inode: type === RECORD.mmap2 && !hasBuildId ? uint64At(view, body + 40) || null : null,
        });
        return;
      }
      case RECORD.comm:
        this.#sink.name(int32(0), int32(4), time, textFrom(8), (misc & MISC_COMM_EXEC) !== 0);
        return;
      case RECORD.fork:
        this.#sink.fork(int32(0), int32(8), int32(4), int32(12), time);
        return;
      case RECORD.exit:
        this.#sink.exit(int32(0), int32(8), time);
        return;
      case RECORD.lost:
        this.#sink.lost(null, uint64At(view, body + 8));
        return;
      case RECORD.throttle:
        this.#sink.throttled(this.#layoutAt(view, body + 8).event);
        return;
    }
  }
}
