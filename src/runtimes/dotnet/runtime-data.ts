// .NET 10 exports a JSON description of its own structures for debuggers, so they can be read with no symbols.
import { type Address, addressAt, viewOf } from '../../model/address.ts';
import type { Memory } from '../../model/code.ts';

/** A field is its offset, alone or with its type. The field `!` is the structure's size. */
interface Description {
  types?: Record<string, Record<string, number | [number, string]>>;
  /** A constant in hexadecimal, or the index of a variable's address; then the type. */
  globals?: Record<string, [string | [number], string]>;
}

export const DESCRIPTOR_SYMBOL = 'DotNetRuntimeContractDescriptor';
const DESCRIPTOR = { textSize: 12, text: 16, addresses: 32 };
const MAX_TEXT_SIZE = 2 ** 20;
const PAGE_SIZE = 4096;

/** The runtime's structures in a live process. Throws a RangeError for what it does not describe, or cannot be read. */
export class RuntimeData {
  readonly #memory: Memory;
  readonly #description: Description;
  readonly #addresses: Address;

  constructor(memory: Memory, descriptor: Address) {
    this.#memory = memory;
    const size = Math.min(this.#view(descriptor + DESCRIPTOR.textSize, 4).getUint32(0, true), MAX_TEXT_SIZE);
    this.#description = JSON.parse(
      new TextDecoder().decode(this.#view(this.pointerAt(descriptor + DESCRIPTOR.text), size)),
    );
    this.#addresses = this.pointerAt(descriptor + DESCRIPTOR.addresses);
  }

  offsetOf(type: string, field: string): number {
    const entry = this.#description.types?.[type]?.[field] ?? missing(`${type}.${field}`);
    return typeof entry === 'number' ? entry : entry[0];
  }

  /** A constant's value, or a variable's address. */
  global(name: string): number {
    const [value] = this.#description.globals?.[name] ?? missing(name);
    return typeof value === 'string' ? Number(value) : this.pointerAt(this.#addresses + 8 * value[0]);
  }

  pointerAt(address: Address): Address {
    return addressAt(this.#view(address, 8), 0);
  }

  pointer(structure: Address, type: string, field: string): Address {
    return this.pointerAt(structure + this.offsetOf(type, field));
  }

  number(structure: Address, type: string, field: string, length: 1 | 2 | 4): number {
    return numberIn(this.#view(structure + this.offsetOf(type, field), length), 0, length);
  }

  /** Reads memory that never changes, a page at a time. */
  constantReader(base: Address): (offset: number, length: 1 | 2 | 4) => number {
    let [pageStart, page] = [-1, viewOf(new Uint8Array())];
    return (offset, length) => {
      const address = base + offset;
      const into = address % PAGE_SIZE;
      if (into + length > PAGE_SIZE) return numberIn(this.#view(address, length), 0, length);
      if (address - into !== pageStart) [pageStart, page] = [address - into, this.#view(address - into, PAGE_SIZE)];
      return numberIn(page, into, length);
    };
  }

  #view(address: Address, length: number): DataView {
    return viewOf(this.#memory.read(address, length) ?? missing('memory'));
  }
}

function numberIn(view: DataView, at: number, length: 1 | 2 | 4): number {
  return length === 1 ? view.getUint8(at) : length === 2 ? view.getUint16(at, true) : view.getUint32(at, true);
}

function missing(what: string): never {
  throw new RangeError(`The runtime has no ${what}`);
}
