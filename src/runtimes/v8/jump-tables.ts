import { type Address, viewOf } from '../../model/address.ts';
import { blankIdentity } from '../../model/blank.ts';
import type { CodeUnit, Located, Memory } from '../../model/code.ts';

const X64_JUMP = 0xe9;
const ARM64_BRANCH = 0b000101;
/** A far slot, which leads to the runtime: two instructions that jump to the address behind them. */
const FAR_JUMP = Buffer.from(process.arch === 'x64' ? 'ff25020000006690' : '5000005800021fd6', 'hex');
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
      if (!this.#isSlot(address)) return null;
      this.#slots.add(address);
    }
    return { unit: this.#unit, start: address, from: Number.NEGATIVE_INFINITY, until: Number.POSITIVE_INFINITY };
  }

  #isSlot(address: Address): boolean {
    const bytes = this.#memory?.read(address, FAR_JUMP.length);
    if (!bytes) return false;
    if (FAR_JUMP.equals(bytes)) return true;
    const view = viewOf(bytes);
    if (process.arch === 'x64') return bytes[0] === X64_JUMP && this.#isFunction(address + 5 + view.getInt32(1, true));
    const word = view.getInt32(0, true);
    return word >>> 26 === ARM64_BRANCH && this.#isFunction(address + ((word << 6) >> 4));
  }
}
