import { fstatSync, statSync } from 'node:fs';
import { type Address, addressAt, viewOf } from '../../model/address.ts';
import type { ProcessContext } from '../../model/code.ts';
import { attempt } from './files.ts';

/** Fields of glibc's 64-bit `FILE`, whose layout is part of its ABI. */
const FILE = { writeBase: 32, writePointer: 40, bufferBase: 56, bufferEnd: 64, chain: 104, descriptor: 112, size: 120 };
const MAX_OPEN_STREAMS = 1024;
const MAX_BUFFER_SIZE = 16 * 2 ** 20;
/** The mapping of a dump is seen a moment before its stream exists. */
const MAX_SEARCHES = 20;

/** Bytes that belong at `position`, the present end of the file. */
export interface Unflushed {
  position: number;
  bytes: Uint8Array;
}

/**
 * Reads what a live process has written to a file through glibc's stdio and not yet flushed. That is the code that it
 * compiled last, often the hottest, which would otherwise arrive only at its exit, and never if a signal ends it.
 */
export class StdioBuffer {
  readonly #process: ProcessContext;
  readonly #file: number;
  #stream: Address | null = null;
  #searches = 0;

  /** `file` is our own descriptor for the same file. */
  constructor(process: ProcessContext, file: number) {
    this.#process = process;
    this.#file = file;
  }

  /** Null when the buffer cannot be read, or was being flushed just then. */
  read(): Unflushed | null {
    if (this.#stream === null && this.#searches++ < MAX_SEARCHES) this.#stream = this.#findStream();
    if (this.#stream === null) return null;
    const position = fstatSync(this.#file).size;
    const stream = this.#view(this.#stream, FILE.size);
    if (!stream) return null;
    const base = addressAt(stream, FILE.writeBase);
    const length = addressAt(stream, FILE.writePointer) - base;
    const capacity = addressAt(stream, FILE.bufferEnd) - addressAt(stream, FILE.bufferBase);
    // The pointers are reset only after the write. Until then the buffer is full, or, if the stream is being closed,
    // the file is no whole number of buffers long.
    if (length < 0 || length >= capacity || capacity > MAX_BUFFER_SIZE) return null;
    if (length > 0 && position % capacity !== 0) return null;
    const bytes = length > 0 ? this.#process.memory?.read(base, length) : new Uint8Array();
    return bytes && fstatSync(this.#file).size === position ? { position, bytes } : null;
  }

  #findStream(): Address | null {
    const { mappings, memory, pid } = this.#process;
    const libc = memory && mappings.find(({ path }) => /\/libc(\.so\.6|-[\d.]+\.so)/.test(path));
    const list = libc && this.#process.symbolAddress(libc, '_IO_list_all');
    const head = list ? this.#view(list, 8) : null;
    const ours = fstatSync(this.#file);
    let address = head ? addressAt(head, 0) : 0;
    for (let seen = 0; address !== 0 && seen < MAX_OPEN_STREAMS; seen++) {
      const stream = this.#view(address, FILE.size);
      if (!stream) break;
      const theirs = attempt(() => statSync(`/proc/${pid}/fd/${stream.getInt32(FILE.descriptor, true)}`));
      if (theirs?.ino === ours.ino && theirs.dev === ours.dev) return address;
      address = addressAt(stream, FILE.chain);
    }
    return null;
  }

  #view(address: Address, length: number): DataView | null {
    const bytes = this.#process.memory?.read(address, length);
    return bytes ? viewOf(bytes) : null;
  }
}
