import type { Address } from '../../model/address.ts';
import type { Memory } from '../../model/code.ts';

/** The VM's memory is gone, or does not hold what its tables promise. It changes while it is read. */
export class Unreadable {
  readonly message: string;

  /** Not an Error: thousands are thrown, and a stack trace costs more than the read. */
  constructor(message: string) {
    this.message = message;
  }
}

/** Runs a read of the VM, and gives null where it finds nothing or nonsense. */
export function attempt<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return null;
    throw error;
  }
}

export function check(condition: unknown, what: string): asserts condition {
  if (!condition) throw new Unreadable(what);
}

const BLOCK_BYTES = 1024;
const MAX_READ_BYTES = 64 * 2 ** 20;
const MAX_STRING_BYTES = 1024;
const utf8 = new TextDecoder();

/** Little-endian reads of a VM. Neighbouring fields cost one system call, since blocks are kept until `forget`. */
export class VmMemory {
  readonly #memory: Memory;
  readonly #blocks = new Map<Address, Uint8Array>();
  /** New buffers for each look would bring on long collections, in which the VM's code changes unseen. */
  readonly #spareBlocks: Uint8Array[] = [];
  #block: Uint8Array = new Uint8Array(0);
  #blockStart: Address = 0;

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  /** Later reads see the VM as it is then. */
  forget(): void {
    for (const block of this.#blocks.values()) this.#spareBlocks.push(block);
    this.#blocks.clear();
    this.#blockStart = Number.NEGATIVE_INFINITY;
  }

  u8(address: Address): number {
    const offset = address - this.#blockStart;
    if (offset >= 0 && offset < this.#block.length) return this.#block[offset]!;
    const start = Math.floor(address / BLOCK_BYTES) * BLOCK_BYTES;
    this.#block = this.#blocks.get(start) ?? this.#load(start, BLOCK_BYTES, this.#spareBlocks.pop());
    this.#blockStart = start;
    this.#blocks.set(start, this.#block);
    return this.#block[address - start]!;
  }

  u16(address: Address): number {
    return this.u8(address) | (this.u8(address + 1) << 8);
  }

  i32(address: Address): number {
    return this.u16(address) | (this.u16(address + 2) << 16);
  }

  pointer(address: Address): Address {
    return (this.i32(address) >>> 0) + this.i32(address + 4) * 2 ** 32;
  }

  /** Always read afresh. */
  bytes(address: Address, length: number): Uint8Array {
    return length === 0 ? new Uint8Array(0) : this.#load(address, length);
  }

  text(address: Address, length: number): string {
    const bytes = new Uint8Array(length);
    for (let index = 0; index < length; index++) bytes[index] = this.u8(address + index);
    return utf8.decode(bytes);
  }

  /** The C string that the pointer at `address` leads to, cut to a sane length. */
  stringAt(address: Address): string {
    const start = this.pointer(address);
    let length = 0;
    while (length < MAX_STRING_BYTES && this.u8(start + length) !== 0) length++;
    return this.text(start, length);
  }

  #load(address: Address, length: number, spare?: Uint8Array): Uint8Array {
    const isSane = address > 0 && Number.isSafeInteger(address) && length > 0 && length <= MAX_READ_BYTES;
    const bytes = isSane && this.#memory.read(address, length, spare);
    check(bytes, 'its memory');
    return bytes;
  }
}
