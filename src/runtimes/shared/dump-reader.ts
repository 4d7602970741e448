import {
  HEADER_SIZE,
  type JitdumpHeader,
  type JitRecord,
  LOAD_SIZE,
  MAX_SYMBOL_SIZE,
  parseHeader,
  parseRecord,
} from '../../formats/jitdump.ts';
import { type Address, type Time, viewOf } from '../../model/address.ts';
import { CodeIndex } from './code-index.ts';

/** Where a record lies in the dump. */
export interface Span {
  position: number;
  size: number;
}

export interface Load extends Span {
  address: Address;
  codeSize: number;
  debug: Span | null;
}

export interface DumpBytes {
  readonly size: number;
  read(buffer: Buffer, position: number): Buffer;
}

/** May correct the load's `codeSize`. `bytes` holds its symbol from `symbolAt` on, and is reused afterwards. */
export type LoadListener = (load: Load, bytes: Buffer, symbolAt: number) => void;

export const MAX_LOADS = 5_000_000;
const CHUNK_SIZE = 2 ** 20;
let sharedChunk: Buffer | undefined;

/** Follows a growing jitdump, noting where each load is without decoding its name or copying its code. */
export class DumpReader {
  readonly index = new CodeIndex<Load>();
  header: JitdumpHeader | null = null;
  /** Why the rest of the dump will not be read. */
  problem: string | null = null;
  loads = 0;
  lastTime: Time = Number.NEGATIVE_INFINITY;
  readonly #bytes: DumpBytes;
  readonly #onLoad: LoadListener;
  readonly #waitingLines = new Map<Address, Span>();
  #position = 0;

  constructor(bytes: DumpBytes, onLoad: LoadListener) {
    this.#bytes = bytes;
    this.#onLoad = onLoad;
  }

  /** Whether the dump ends inside its header or a record. */
  get cut(): boolean {
    return this.#position < this.#bytes.size;
  }

  /** Reads the whole records that have been added. */
  advance(): void {
    sharedChunk ??= Buffer.allocUnsafe(CHUNK_SIZE);
    for (let before = -1; before < this.#position && this.cut && !this.problem; ) {
      before = this.#position;
      if (this.header) this.#readRecords(this.#bytes.read(sharedChunk, before));
      else this.#readHeader(this.#bytes.read(sharedChunk.subarray(0, HEADER_SIZE), 0));
    }
  }

  #readHeader(bytes: Buffer): void {
    if (bytes.length < HEADER_SIZE) return;
    this.header = parseHeader(bytes);
    if (this.header) this.#position = this.header.size;
    else this.problem = 'is not a little-endian jitdump';
  }

  #readRecords(chunk: Buffer): void {
    const view = viewOf(chunk);
    for (let at = 0; ; ) {
      const record = parseRecord(view, at);
      if (record === 'cut') return;
      if (record === 'damaged' || this.index.size >= MAX_LOADS) {
        this.problem = record === 'damaged' ? `is damaged at byte ${this.#position}` : `has over ${MAX_LOADS} loads`;
        return;
      }
      const symbolInChunk = at + Math.min(record.size, LOAD_SIZE + MAX_SYMBOL_SIZE) <= chunk.length;
      if (!symbolInChunk || this.#position + record.size > this.#bytes.size) return;
      this.#take(record, chunk, at);
      at += record.size;
      this.#position += record.size;
    }
  }

  #take(record: JitRecord, chunk: Buffer, at: number): void {
    const position = this.#position;
    if (record.kind === 'debug') {
      this.#waitingLines.set(record.address, { position, size: record.size });
    } else if (record.kind === 'load') {
      const { address, codeSize, size, time } = record;
      const load = { position, size, address, codeSize, debug: this.#waitingLines.get(address) ?? null };
      this.#waitingLines.delete(address);
      this.#onLoad(load, chunk, at + LOAD_SIZE);
      this.index.add(address, load.codeSize, time, load);
      this.loads++;
      this.lastTime = time;
    } else if (record.kind === 'move') {
      const { from, to, codeSize, time } = record;
      const moved = this.index.find(from, time);
      this.index.add(from, codeSize, time, null);
      this.index.add(to, codeSize, time, moved?.start === from ? moved.value : null);
      this.loads++;
      this.lastTime = time;
    }
  }
}
