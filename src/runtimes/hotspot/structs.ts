import type { Address } from '../../model/address.ts';
import { check, type VmMemory } from './memory.ts';

/** The run-time address of a symbol of libjvm. Only the exported ones are sure to be found. */
export type SymbolLookup = (symbol: string) => Address | null;

const MAX_ENTRIES = 20_000;

/** The tables in which HotSpot describes its own C++ structures to debuggers. Fields are named `Type::_field`. */
export class VmStructs {
  /** An offset, or the address of a static field. */
  readonly #places = new Map<string, number>();
  readonly #fieldTypes = new Map<string, string>();
  readonly #sizes = new Map<string, number>();

  constructor(memory: VmMemory, symbol: SymbolLookup) {
    const exported = (name: string): number => {
      const address = symbol(`gHotSpotVM${name}`);
      check(address, `gHotSpotVM${name}`);
      return memory.pointer(address);
    };
    /** Gives each row's addresses of the named columns. A row with a null first column ends the table. */
    const rows = (table: string, columns: string[]): number[][] => {
      const offsets = columns.map((column) => exported(`${table}Entry${column}Offset`));
      const stride = exported(`${table}EntryArrayStride`);
      const found: number[][] = [];
      for (let row = exported(`${table}s`); memory.pointer(row + offsets[0]!) !== 0; row += stride) {
        check(found.push(offsets.map((offset) => row + offset)) < MAX_ENTRIES, `the end of gHotSpotVM${table}s`);
      }
      return found;
    };

    const fields = rows('Struct', ['TypeName', 'FieldName', 'TypeString', 'IsStatic', 'Offset', 'Address']);
    for (const [holder, field, type, isStatic, offset, address] of fields) {
      const name = `${memory.stringAt(holder!)}::${memory.stringAt(field!)}`;
      this.#places.set(name, memory.pointer(memory.i32(isStatic!) ? address! : offset!));
      if (memory.pointer(type!)) this.#fieldTypes.set(name, memory.stringAt(type!));
    }
    for (const [type, size] of rows('Type', ['TypeName', 'Size'])) {
      this.#sizes.set(memory.stringAt(type!), memory.pointer(size!));
    }
  }

  has(field: string): boolean {
    return this.#places.has(field);
  }

  /** The offset, or for a static field the address, of the first of these that exists. */
  place(...fields: string[]): number {
    const found = fields.find((field) => this.has(field));
    check(found, fields[0]!);
    return this.#places.get(found)!;
  }

  /** Reads a field that is an int in some versions and 16 bits in others. */
  integer(memory: VmMemory, field: string): (base: Address) => number {
    const offset = this.place(field);
    const isShort = this.#sizes.get(this.#fieldTypes.get(field) ?? '') === 2;
    return isShort ? (base) => memory.u16(base + offset) : (base) => memory.i32(base + offset);
  }

  sizeOf(type: string): number {
    const size = this.#sizes.get(type);
    check(size, `the size of ${type}`);
    return size;
  }

  /** The fields of a type, without its name. */
  fieldsOf(type: string): string[] {
    const prefix = `${type}::`;
    return [...this.#places.keys()].filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  }
}

/** What every reader of a VM works from. */
export interface VmAccess {
  memory: VmMemory;
  structs: VmStructs;
  symbol: SymbolLookup;
}
