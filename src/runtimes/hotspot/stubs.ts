import type { Address } from '../../model/address.ts';
import type { CodeUnit } from '../../model/code.ts';
import type { Blobs, Span } from './blobs.ts';
import { copiedUnit } from './copied-unit.ts';
import type { Machine } from './machine.ts';
import { attempt, check } from './memory.ts';
import { stubIdentity } from './names.ts';
import type { VmAccess } from './structs.ts';
import { describedStubs, dispatchStubs, type NamedSpan } from './stub-lists.ts';

const VTABLE_CHUNK = 'vtable chunks';
const OF_ROUTINES = /^(StubRoutines|MethodHandles adapters)|stubs$/i;
const PRINTABLE = /^[ -~]+$/;

/** The stubs in one blob. A blob of many is divided up where libjvm's symbol table leads to their list. */
export class StubBlob {
  readonly name: string;
  readonly #vm: VmAccess;
  readonly #code: Span;
  readonly #keepsFrame: (start: Address) => boolean;
  readonly #units = new Map<Address, CodeUnit>();
  #parts: NamedSpan[] = [];
  #whole: CodeUnit | undefined;
  /** Stubs are added in rising order, so the list is known to be whole up to an address that has run. */
  #listedUpTo: Address = 0;

  constructor(vm: VmAccess, blobs: Blobs, blob: Address, machine: Machine, framesKept: boolean) {
    this.#vm = vm;
    this.name = blobs.name(blob);
    check(PRINTABLE.test(this.name), 'the name of a stub');
    this.#code = blobs.code(blob);
    this.#keepsFrame = (start) =>
      framesKept || attempt(() => machine.enterFrame.every((byte, at) => vm.memory.u8(start + at) === byte)) === true;
  }

  find(address: Address): CodeUnit | null {
    if (address < this.#code.start || address >= this.#code.end) return null;
    if (address > this.#listedUpTo) attempt(() => this.#list(address));
    const part = this.#parts.findLast(({ start, end }) => start <= address && address < end);
    if (!part) {
      const name = this.name === VTABLE_CHUNK ? 'vtable and itable stubs' : this.name;
      this.#whole ??= this.#unit({ ...this.#code, name });
      return this.#whole;
    }
    const unit = this.#units.get(part.start) ?? this.#unit(part);
    this.#units.set(part.start, unit);
    return unit;
  }

  #list(address: Address): void {
    const isChunk = this.name === VTABLE_CHUNK;
    if (!isChunk && !OF_ROUTINES.test(this.name)) return;
    this.#parts = (isChunk ? dispatchStubs : describedStubs)(this.#vm, this.#code);
    const last = this.#parts.at(-1);
    this.#listedUpTo = Math.max(address, last ? (isChunk ? last.start : last.end - 1) : 0);
  }

  #unit(part: NamedSpan): CodeUnit {
    const identity = { ...stubIdentity(part.symbol ?? part.name), name: part.name };
    return copiedUnit(this.#vm.memory, part, identity, this.#keepsFrame(part.start));
  }
}
