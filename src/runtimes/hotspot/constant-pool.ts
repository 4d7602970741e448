import type { Address } from '../../model/address.ts';
import { attempt, check, type VmMemory } from './memory.ts';
import type { JavaMethod } from './names.ts';
import type { VmAccess } from './structs.ts';

/** Linking replaces a bytecode's index into the pool with one into the cache's entries of this kind. */
export type EntryKind = 'Field' | 'Method' | 'Indy';

type PoolIndex = (cache: Address, index: number) => number;

const UTF8 = [1];
/** Resolved, unresolved, and failed to resolve. */
const CLASS = [7, 100, 103];
const NAME_AND_TYPE = [12];
const MEMBER_TAGS: Record<EntryKind, number[]> = { Field: [9], Method: [10, 11], Indy: [18] };

/** Java 21 moved call sites out of the cache's one table into an array of their own, and 22 fields and methods. */
function poolIndexReader({ memory, structs }: VmAccess, kind: EntryKind): PoolIndex {
  const array = `ConstantPoolCache::_resolved_${kind.toLowerCase()}_entries`;
  if (!structs.has(array)) {
    const first = structs.sizeOf('ConstantPoolCache') + structs.place('ConstantPoolCacheEntry::_indices');
    const size = structs.sizeOf('ConstantPoolCacheEntry');
    return (cache, index) => memory.u16(cache + first + index * size);
  }
  const entry = `Resolved${kind}Entry`;
  const first = structs.place(`Array<${entry}>::_data`) + structs.place(`${entry}::_cpool_index`);
  const [entries, size] = [structs.place(array), structs.sizeOf(entry)];
  return (cache, index) => memory.u16(memory.pointer(cache + entries) + first + index * size);
}

interface PoolLayout {
  size: number;
  length: number;
  tags: number;
  firstTag: number;
  cache: number;
  holder: number;
  sourceFile: number | null;
  className: number;
  symbolLength: number;
  symbolBody: number;
  poolIndex: Record<EntryKind, PoolIndex | null>;
}

export function poolLayout(vm: VmAccess): PoolLayout {
  const { structs } = vm;
  const sourceFile = 'ConstantPool::_source_file_name_index';
  return {
    size: structs.sizeOf('ConstantPool'),
    length: structs.place('ConstantPool::_length'),
    tags: structs.place('ConstantPool::_tags'),
    firstTag: structs.place('Array<u1>::_data'),
    cache: structs.place('ConstantPool::_cache'),
    holder: structs.place('ConstantPool::_pool_holder'),
    sourceFile: structs.has(sourceFile) ? structs.place(sourceFile) : null,
    className: structs.place('Klass::_name'),
    symbolLength: structs.place('Symbol::_length'),
    symbolBody: structs.place('Symbol::_body'),
    // Without these, bytecodes still have their names.
    poolIndex: {
      Field: attempt(() => poolIndexReader(vm, 'Field')),
      Method: attempt(() => poolIndexReader(vm, 'Method')),
      Indy: attempt(() => poolIndexReader(vm, 'Indy')),
    },
  };
}

/** The names in one class. Each entry's tag is checked, so that a misread index gives no name. */
export class ConstantPool {
  /** `java/util/Map$Entry` */
  readonly holder: string;
  readonly #memory: VmMemory;
  readonly #layout: PoolLayout;
  readonly #address: Address;
  readonly #length: number;
  readonly #tags: Address;
  readonly #texts = new Map<number, string>();

  constructor(memory: VmMemory, layout: PoolLayout, address: Address) {
    this.#memory = memory;
    this.#layout = layout;
    this.#address = address;
    this.#length = memory.i32(address + layout.length);
    this.#tags = memory.pointer(address + layout.tags) + layout.firstTag;
    this.holder = this.#symbol(memory.pointer(memory.pointer(address + layout.holder) + layout.className));
  }

  /** Below a source root: `java/util/Map.java`. */
  sourceFile(): string | null {
    const { sourceFile } = this.#layout;
    const index = sourceFile === null ? 0 : this.#memory.u16(this.#address + sourceFile);
    return index === 0 ? null : this.holder.slice(0, this.holder.lastIndexOf('/') + 1) + this.text(index);
  }

  text(index: number): string {
    let text = this.#texts.get(index);
    if (text === undefined) {
      text = this.#symbol(this.#memory.pointer(this.#entry(index, UTF8)));
      this.#texts.set(index, text);
    }
    return text;
  }

  classAt(index: number): string {
    return this.text(this.#memory.u16(this.#entry(index, CLASS) + 2));
  }

  /** The field, method or call site that a linked bytecode refers to. A call site has no holder. */
  member(kind: EntryKind, cacheIndex: number): JavaMethod {
    const memory = this.#memory;
    const poolIndex = this.#layout.poolIndex[kind];
    check(poolIndex, 'the constant pool cache');
    const cache = memory.pointer(this.#address + this.#layout.cache);
    const entry = this.#entry(poolIndex(cache, cacheIndex), MEMBER_TAGS[kind]);
    const nameAndType = this.#entry(memory.u16(entry + 2), NAME_AND_TYPE);
    return {
      holder: kind === 'Method' ? this.classAt(memory.u16(entry)) : '',
      name: this.text(memory.u16(nameAndType)),
      descriptor: kind === 'Method' ? this.text(memory.u16(nameAndType + 2)) : null,
    };
  }

  #entry(index: number, tags: readonly number[]): Address {
    check(index < this.#length && tags.includes(this.#memory.u8(this.#tags + index)), 'a constant pool entry');
    return this.#address + this.#layout.size + 8 * index;
  }

  /** The lowest bit of a pointer to a symbol was a mark in some versions. */
  #symbol(pointer: Address): string {
    const symbol = pointer - (pointer % 2);
    return this.#memory.text(symbol + this.#layout.symbolBody, this.#memory.u16(symbol + this.#layout.symbolLength));
  }
}
