// Splits the data of a perf.data into records, whatever the pieces that it arrives in.
import { Decompress } from 'fzstd';
import { uint64At, viewOf } from '../../model/address.ts';
import { RECORD_HEADER_BYTES } from '../perf/sample-layout.ts';

/** The view is valid only during the call. */
export type RecordListener = (view: DataView, start: number, end: number) => void;

export const FIRST_PERF_RECORD = 64;
export const FINISHED_ROUND = 68;
/** These two are followed by data that their size does not count. */
const TRACING_DATA = 66;
const AUXTRACE = 71;
/** The second states the length of its data, so that it can be padded. */
const COMPRESSED = 81;
const COMPRESSED_PADDED = 83;
/** Far above any type in use, so a higher one is damage. */
const LAST_TYPE = 255;
const MAX_RECORD_BYTES = 2 ** 16;
const ZSTD_MAGIC = 0xfd2fb528;
/** The window of zstd's highest level. */
const MAX_WINDOW_LOG = 27;

export class RecordStream {
  /** What follows could not be split into records, and was ignored. */
  damaged = false;
  readonly #listener: RecordListener;
  readonly #outermost: boolean;
  /** The start of a record that the last piece ended in. */
  readonly #carried = new Uint8Array(MAX_RECORD_BYTES);
  #carriedLength = 0;
  #toSkip = 0;
  /** All compressed records hold one zstd stream, whose records may span them. */
  #compressed: { decompress: Decompress; records: RecordStream } | null = null;

  constructor(listener: RecordListener, outermost = true) {
    this.#listener = listener;
    this.#outermost = outermost;
  }

  /** Whether the data so far ends inside a record. */
  get cut(): boolean {
    return this.#carriedLength > 0 || this.#toSkip > 0 || (this.#compressed?.records.cut ?? false);
  }

  push(piece: Uint8Array): void {
    let bytes = piece;
    while (this.#carriedLength > 0 && bytes.length > 0 && !this.damaged) {
      const known = this.#carriedLength >= RECORD_HEADER_BYTES;
      const needed = known ? viewOf(this.#carried).getUint16(6, true) : RECORD_HEADER_BYTES;
      const more = bytes.subarray(0, needed - this.#carriedLength);
      bytes = bytes.subarray(more.length);
      this.#carried.set(more, this.#carriedLength);
      this.#carriedLength += more.length;
      this.#carriedLength -= this.#split(viewOf(this.#carried.subarray(0, this.#carriedLength)));
    }
    if (this.damaged || bytes.length === 0) return;
    const rest = bytes.subarray(this.#split(viewOf(bytes)));
    if (this.damaged) return;
    this.#carried.set(rest);
    this.#carriedLength = rest.length;
  }

  /** Returns how many bytes it used. */
  #split(view: DataView): number {
    const length = view.byteLength;
    let at = 0;
    while (!this.damaged) {
      if (this.#toSkip > 0) {
        const skipped = Math.min(this.#toSkip, length - at);
        this.#toSkip -= skipped;
        at += skipped;
      }
      if (at + RECORD_HEADER_BYTES > length) break;
      const type = view.getUint32(at, true);
      const end = at + view.getUint16(at + 6, true);
      this.damaged = type === 0 || type > LAST_TYPE || end < at + RECORD_HEADER_BYTES;
      if (this.damaged || end > length) break;
      if (type < FIRST_PERF_RECORD) this.#listener(view, at, end);
      else this.#perfRecord(type, view, at, end);
      at = end;
    }
    return at;
  }

  #perfRecord(type: number, view: DataView, start: number, end: number): void {
    const body = start + RECORD_HEADER_BYTES;
    if (type === COMPRESSED) this.#decompress(view, body, end);
    else if (type === COMPRESSED_PADDED && body + 8 <= end)
      this.#decompress(view, body + 8, Math.min(end, body + 8 + uint64At(view, body)));
    else if (type === AUXTRACE && body + 8 <= end) this.#toSkip = uint64At(view, body);
    else if (type === TRACING_DATA && body + 4 <= end) this.#toSkip = Math.ceil(view.getUint32(body, true) / 8) * 8;
    else this.#listener(view, start, end);
  }

  #decompress(view: DataView, start: number, end: number): void {
    this.damaged = !this.#outermost || asksForHugeWindow(view, start, end);
    if (this.damaged) return;
    // The listener's own errors must not pass for damage.
    let inListener = false;
    const records = this.#compressed?.records ?? new RecordStream(this.#listener, false);
    this.#compressed ??= { decompress: new Decompress(), records };
    this.#compressed.decompress.ondata = (block): void => {
      inListener = true;
      records.push(block);
      inListener = false;
      if (records.damaged) throw new RangeError('Stop decompressing');
    };
    try {
      // The decompressor keeps what it is given.
      this.#compressed.decompress.push(new Uint8Array(view.buffer, view.byteOffset + start, end - start).slice());
    } catch (error) {
      if (inListener) throw error;
      this.damaged = true;
    }
  }
}

/** perf never knows the size of a frame in advance, so its frames all state a window instead. */
function asksForHugeWindow(view: DataView, start: number, end: number): boolean {
  if (start + 6 > end || view.getUint32(start, true) !== ZSTD_MAGIC) return false;
  const singleSegment = (view.getUint8(start + 4) & 0x20) !== 0;
  return singleSegment ? view.getUint8(start + 4) >> 6 > 1 : 10 + (view.getUint8(start + 5) >> 3) > MAX_WINDOW_LOG;
}
