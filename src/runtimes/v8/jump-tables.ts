import { type Address, viewOf } from '../../model/address.ts';
import { blankIdentity } from '../../model/blank.ts';
import type { CodeUnit, Located, Memory } from '../../model/code.ts';

const X64_JUMP = 0xe9;
const ARM64_BRANCH = 0b000101;
/** A module's table lies at the start of its code space, which is no larger than this. */
const REACH = 2 ** 30;
const IDENTITY = { ...blankIdentity('wasm jump table'), source: 'stubs', role: 'runtime' } as const;

/** WebAssembly functions call each other through a table of jumps, which V8 does not announce. */
export class JumpTables {
  readonly #memory: Memory | null;
  readonly #isFunction: (address: Address) => boolean;
  readonly #spaces = new Set<number>();
  readonly #slots = new Set<Address>();
  /** Its jumps are patched at each change of tier, so it has no listing. */
  readonly #unit: CodeUnit = {
    address: 0,
    size: null,
    named: true,
    keepsFramePointer: true,
    identity: () => IDENTITY,
    body: () => null,
  };

  constructor(memory: Memory | null, isFunction: (address: Address) => boolean) {
    this.#memory = memory;
    this.#isFunction = isFunction;
  }

  noteFunction(address: Address): void {
    const space = Math.floor(address / REACH);
    this.#spaces.add(space).add(space - 1);
  }

  find(address: Address): Located | null {
    if (!this.#spaces.has(Math.floor(address / REACH))) return null;
    if (!this.#slots.has(address)) {
      const destination = this.#jumpAt(address);
      if (destination === null || !this.#isFunction(destination)) return null;
      this.#slots.add(address);
    }
    return { unit: this.#unit, start: address, from: Number.NEGATIVE_INFINITY, until: Number.POSITIVE_INFINITY };
  }

  #jumpAt(address: Address): Address | null {
    const bytes = this.#memory?.read(address, 5);
    if (!bytes) return null;
    if (process.arch === 'x64') return bytes[0] === X64_JUMP ? address + 5 + viewOf(bytes).getInt32(1, true) : null;
    const word = viewOf(bytes).getInt32(0, true);
    return word >>> 26 === ARM64_BRANCH ? address + ((word << 6) >> 4) : null;
  }
}
