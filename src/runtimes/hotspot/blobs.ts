import type { Address } from '../../model/address.ts';
import { check } from './memory.ts';
import type { VmAccess } from './structs.ts';

/** [start, end) */
export interface Span {
  start: Address;
  end: Address;
}

/** Reads the header of a CodeBlob, which is anything in the code cache. An nmethod is a compiled method's blob. */
export class Blobs {
  readonly code: (blob: Address) => Span;
  readonly #vm: VmAccess;
  readonly #name: number;
  readonly #headerSize: number;
  readonly #nmethodSize: number;
  readonly #compileId: number;
  readonly #method: number;

  constructor(vm: VmAccess) {
    const { memory, structs } = vm;
    this.#vm = vm;
    this.#name = structs.place('CodeBlob::_name');
    this.#headerSize = structs.place('CodeBlob::_header_size');
    this.#nmethodSize = structs.sizeOf('nmethod');
    this.#compileId = structs.place('nmethod::_compile_id');
    this.#method = structs.place('nmethod::_method', 'CompiledMethod::_method');
    const size = structs.place('CodeBlob::_size');
    const [start, end] = structs.has('CodeBlob::_code_begin')
      ? [pointerField(vm, 'CodeBlob::_code_begin'), pointerField(vm, 'CodeBlob::_code_end')]
      : [offsetField(vm, 'CodeBlob::_code_offset'), offsetField(vm, 'CodeBlob::_data_offset')];
    this.code = (blob) => {
      const code = { start: start(blob), end: end(blob) };
      check(blob < code.start && code.start <= code.end && code.end <= blob + memory.i32(blob + size), 'a code blob');
      return code;
    };
  }

  name(blob: Address): string {
    return this.#vm.memory.stringAt(blob + this.#name);
  }

  isNmethod(blob: Address): boolean {
    return this.#vm.memory.u16(blob + this.#headerSize) === this.#nmethodSize;
  }

  /** Tells a blob from others that have had its address: the compile id, or a negative number for a stub. */
  key(blob: Address): number {
    const { memory } = this.#vm;
    return this.isNmethod(blob) ? memory.i32(blob + this.#compileId) >>> 0 : -1 - memory.pointer(blob + this.#name);
  }

  /** Zero once the method's class is unloaded. */
  method(nmethod: Address): Address {
    return this.#vm.memory.pointer(nmethod + this.#method);
  }

  /** Java 17 takes the method from code that can never run again, a sweep before it frees that code. */
  isDead(nmethod: Address): boolean {
    return this.method(nmethod) === 0;
  }
}

export type AddressField = (blob: Address) => Address;

export function pointerField({ memory, structs }: VmAccess, field: string): AddressField {
  const offset = structs.place(field);
  return (blob) => memory.pointer(blob + offset);
}

/** A field that counts from `base`, which by default is the blob. */
export function offsetField(vm: VmAccess, field: string, base: AddressField = (blob) => blob): AddressField {
  const read = vm.structs.integer(vm.memory, field);
  return (blob) => base(blob) + read(blob);
}
