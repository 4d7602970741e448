import koffi from 'koffi';
import { libc, pageSize, SystemError } from './libc.ts';

const PROT_READ_WRITE = 3;
const MAP_SHARED = 1;
/** Where `data_head` lies in the first page; `data_tail` follows it. */
const HEAD_OFFSET = 1024;

const mmap = libc.func('void *mmap(void *address, size_t length, int protection, int flags, int fd, long offset)');
const munmap = libc.func('int munmap(void *address, size_t length)');

/** The ring buffer into which the kernel writes one CPU's records. */
export class PerfRing {
  readonly #pointer: bigint;
  readonly #positions: BigUint64Array;
  readonly #data: Uint8Array;

  /** `bytes` is a power of two. Throws a SystemError with EPERM past the limit on locked memory. */
  constructor(fd: number, bytes: number) {
    this.#pointer = mmap(null, pageSize + bytes, PROT_READ_WRITE, MAP_SHARED, fd, 0);
    if (BigInt.asIntN(64, this.#pointer) === -1n) throw new SystemError('mmap');
    const memory = koffi.view(this.#pointer, pageSize + bytes);
    this.#positions = new BigUint64Array(memory, HEAD_OFFSET, 2);
    this.#data = new Uint8Array(memory, pageSize, bytes);
  }

  /** Moves the waiting records, unwrapped, into `target`, which is as large as the ring. Returns their length. */
  take(target: Uint8Array): number {
    const head = Atomics.load(this.#positions, 0);
    const tail = this.#positions[1]!;
    const length = Number(head - tail);
    const start = Number(tail % BigInt(this.#data.length));
    const beforeWrap = Math.min(length, this.#data.length - start);
    target.set(this.#data.subarray(start, start + beforeWrap));
    target.set(this.#data.subarray(0, length - beforeWrap), beforeWrap);
    Atomics.store(this.#positions, 1, head);
    return length;
  }

  close(): void {
    munmap(this.#pointer, pageSize + this.#data.length);
  }
}
