import { closeSync, openSync, readSync } from 'node:fs';
import type { Address } from '../model/address.ts';
import type { Memory } from '../model/code.ts';

/** Another process's memory. It is opened on first use, and stays tied to the program that the process ran then. */
export class ProcessMemory implements Memory {
  readonly #pid: number;
  #fd: number | null = null;
  #closed = false;

  constructor(pid: number) {
    this.#pid = pid;
  }

  read(address: Address, length: number, spare?: Uint8Array): Uint8Array | null {
    // Node reads from the current position when given a negative one.
    if (this.#closed || address < 0) return null;
    try {
      this.#fd ??= openSync(`/proc/${this.#pid}/mem`, 'r');
      const bytes = spare ?? Buffer.allocUnsafe(length);
      return readSync(this.#fd, bytes, 0, length, address) === length ? bytes : null;
    } catch {
      return null;
    }
  }

  close(): void {
    if (this.#fd !== null && !this.#closed) closeSync(this.#fd);
    this.#closed = true;
  }
}
