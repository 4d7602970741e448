// Reads names from an assembly's metadata (ECMA-335, partition II, sections 24 and 25). Only the first tables are
// needed, so only their rows are measured.

/** Reads an unsigned little-endian number at an offset into the image; throws a RangeError outside it. */
export type ImageReader = (offset: number, length: 1 | 2 | 4) => number;

const TABLE = {
  module: 0,
  typeRef: 1,
  typeDef: 2,
  field: 4,
  method: 6,
  param: 8,
  moduleRef: 26,
  typeSpec: 27,
  assemblyRef: 35,
};
const METADATA_SIGNATURE = 0x424a5342;
const CLI_DIRECTORY = 14;
const PE32_PLUS = 0x20b;
const GENERIC_METHOD = 0x10;
const MAX_NAME_LENGTH = 1024;

export class Metadata {
  readonly #read: ImageReader;
  readonly #strings: number;
  readonly #blobs: number;
  readonly #stringSize: 2 | 4;
  readonly #blobSize: 2 | 4;
  readonly #types: Rows;
  readonly #methods: Rows;

  /** A `mapped` image has its sections where they run; any other is laid out as its file. Throws a RangeError. */
  constructor(read: ImageReader, mapped: boolean) {
    this.#read = read;
    const streams = this.#streams(metadataRoot(read, mapped));
    const [tables, strings, blobs] = ['#~', '#Strings', '#Blob'].map((name) => streams.get(name));
    if (!tables || !strings || !blobs) throw new RangeError('The metadata lacks a stream');
    [this.#strings, this.#blobs] = [strings, blobs];

    let at = tables + 24;
    const counts = Array.from({ length: 64 }, (_, table) => {
      if (((read(tables + 8 + (table >> 3), 1) >> (table & 7)) & 1) === 0) return 0;
      at += 4;
      return read(at - 4, 4);
    });
    const heapSize = (bit: number): 2 | 4 => (read(tables + 6, 1) & bit ? 4 : 2);
    const indexSize = (tagBits: number, ...into: number[]): number =>
      into.every((table) => counts[table]! < 2 ** (16 - tagBits)) ? 2 : 4;
    const rows = (table: number, size: number): Rows => {
      const start = at;
      at += counts[table]! * size;
      return { start, size, count: counts[table]! };
    };
    const [string, guid, blob] = [heapSize(1), heapSize(2), heapSize(4)];
    [this.#stringSize, this.#blobSize] = [string, blob];
    const { module, typeRef, typeDef, field, method, param, moduleRef, typeSpec, assemblyRef } = TABLE;
    rows(module, 2 + string + 3 * guid);
    rows(typeRef, indexSize(2, module, moduleRef, assemblyRef, typeRef) + 2 * string);
    const baseType = indexSize(2, typeDef, typeRef, typeSpec);
    this.#types = rows(typeDef, 4 + 2 * string + baseType + indexSize(0, field) + indexSize(0, method));
    rows(field, 2 + string + blob);
    this.#methods = rows(method, 8 + string + blob + indexSize(0, param));
  }

  /** With its namespace. A nested type has only its own name. */
  typeName(row: number): string {
    const at = rowAt(this.#types, row) + 4;
    return [this.#stringAt(at + this.#stringSize), this.#stringAt(at)].filter(Boolean).join('.');
  }

  method(row: number): { name: string; hasParameters: boolean } {
    const read = this.#read;
    const at = rowAt(this.#methods, row) + 8;
    const blob = this.#blobs + read(at + this.#stringSize, this.#blobSize);
    const signature = blob + (read(blob, 1) < 0x80 ? 1 : 2);
    const count = signature + (read(signature, 1) & GENERIC_METHOD ? 2 : 1);
    return { name: this.#stringAt(at), hasParameters: read(count, 1) > 0 };
  }

  #streams(root: number): Map<string, number> {
    const read = this.#read;
    if (read(root, 4) !== METADATA_SIGNATURE) throw new RangeError('No metadata');
    const streams = new Map<string, number>();
    let at = root + 20 + read(root + 12, 4);
    for (let left = Math.min(read(at - 2, 2), 8); left > 0; left--) {
      const name = this.#textAt(at + 8);
      streams.set(name, root + read(at, 4));
      at += 8 + ((name.length + 4) & ~3);
    }
    return streams;
  }

  #stringAt(cell: number): string {
    return this.#textAt(this.#strings + this.#read(cell, this.#stringSize));
  }

  #textAt(start: number): string {
    const bytes: number[] = [];
    while (bytes.length < MAX_NAME_LENGTH && bytes.at(-1) !== 0) bytes.push(this.#read(start + bytes.length, 1));
    return Buffer.from(bytes.slice(0, -1)).toString();
  }
}

interface Rows {
  start: number;
  size: number;
  count: number;
}

/** Rows count from 1. */
function rowAt({ start, size, count }: Rows, row: number): number {
  if (row < 1 || row > count) throw new RangeError('No such row');
  return start + (row - 1) * size;
}

function metadataRoot(read: ImageReader, mapped: boolean): number {
  const header = read(0x3c, 4) + 4;
  const optionalHeader = header + 20;
  const sections = optionalHeader + read(header + 16, 2);
  const offsetOf = (address: number): number => {
    if (mapped) return address;
    for (let at = sections, left = read(header + 2, 2); left > 0; at += 40, left--) {
      const into = address - read(at + 12, 4);
      if (into >= 0 && into < read(at + 16, 4)) return read(at + 20, 4) + into;
    }
    throw new RangeError('No section holds the metadata');
  };
  const directories = optionalHeader + (read(optionalHeader, 2) === PE32_PLUS ? 112 : 96);
  return offsetOf(read(offsetOf(read(directories + 8 * CLI_DIRECTORY, 4)) + 8, 4));
}
