// The headers of a little-endian ELF file. Whatever is damaged or lies past the file's end reads as absent.
import { type Address, addressAt, uint64At, viewOf } from '../../model/address.ts';

/** Returns fewer bytes than asked for where the file ends. */
export type ReadAt = (position: number, length: number) => Uint8Array;

/** No table larger than this is read. Chromium's, the largest in common use, stay under half of it. */
const MAX_TABLE_BYTES = 512 * 2 ** 20;
const MAX_NOTE_BYTES = 4096;
const MAX_NOTE_AREAS = 16;

export const SectionType = { symtab: 2, rela: 4, note: 7, nobits: 8, dynsym: 11 } as const;
const PT_LOAD = 1;
const PT_NOTE = 4;
const NT_GNU_BUILD_ID = 3;
const ARCHITECTURES: Record<number, string> = { 3: 'x86', 40: 'arm', 62: 'x64', 183: 'arm64' };

export interface Segment {
  type: number;
  offset: number;
  address: Address;
  /** In the file. */
  size: number;
  executable: boolean;
  writable: boolean;
}

export interface Section {
  name: string;
  type: number;
  offset: number;
  address: Address;
  size: number;
  link: number;
  entrySize: number;
  executable: boolean;
}

export class ElfFile {
  readonly read: ReadAt;
  readonly is64: boolean;
  readonly arch: string | null;
  private readonly header: DataView;
  private readonly programHeaders: Segment[];
  private sectionHeaders: Section[] | undefined;

  /** Null when the bytes are no little-endian ELF file. */
  static parse(read: ReadAt): ElfFile | null {
    const header = viewOf(read(0, 64));
    const isElf = header.byteLength === 64 && header.getUint32(0) === 0x7f454c46 && header.getUint8(5) === 1;
    return isElf ? new ElfFile(read, header) : null;
  }

  private constructor(read: ReadAt, header: DataView) {
    this.read = read;
    this.header = header;
    this.is64 = header.getUint8(4) === 2;
    this.arch = ARCHITECTURES[header.getUint16(18, true)] ?? null;
    this.programHeaders = this.readProgramHeaders();
  }

  get segments(): Segment[] {
    if (this.programHeaders.length > 0) return this.programHeaders.filter((segment) => segment.type === PT_LOAD);
    // Older versions of `perf inject` write no program headers.
    const code = this.sections.filter(({ executable }) => executable);
    return code.map((section) => ({ ...section, type: PT_LOAD, writable: false }));
  }

  get sections(): Section[] {
    this.sectionHeaders ??= this.readSectionHeaders();
    return this.sectionHeaders;
  }

  section(name: string): Section | undefined {
    return this.sections.find((section) => section.name === name);
  }

  contents(section: Section | undefined): Uint8Array {
    if (!section || section.type === SectionType.nobits || section.size > MAX_TABLE_BYTES) return new Uint8Array();
    return this.read(section.offset, section.size);
  }

  /** Lower-case hexadecimal. */
  buildId(): string | null {
    const search = (areas: (Segment | Section)[]): string | undefined =>
      areas
        .slice(0, MAX_NOTE_AREAS)
        .map(({ offset, size }) => buildIdInNotes(this.read(offset, Math.min(size, MAX_NOTE_BYTES))))
        .find((id) => id !== null);
    // The program headers of a separate debug file, or of one that `perf inject` wrote, may not lead to the note.
    return (
      search(this.programHeaders.filter(({ type }) => type === PT_NOTE)) ??
      search(this.sections.filter(({ type }) => type === SectionType.note)) ??
      null
    );
  }

  /** The file name of the separate debug file. */
  debugLink(): string | null {
    return stringAt(this.contents(this.section('.gnu_debuglink')), 0, 255) || null;
  }

  addressAt(view: DataView, offset: number): Address {
    return this.is64 ? addressAt(view, offset) : view.getUint32(offset, true);
  }

  sizeAt(view: DataView, offset: number): number {
    return this.is64 ? uint64At(view, offset) : view.getUint32(offset, true);
  }

  private readProgramHeaders(): Segment[] {
    const word = this.is64 ? 8 : 4;
    const position = this.sizeAt(this.header, 24 + word);
    const count = this.header.getUint16(32 + 3 * word, true);
    return this.table(position, count, this.is64 ? 56 : 32).map((entry) => {
      const flags = entry.getUint32(this.is64 ? 4 : 24, true);
      return {
        type: entry.getUint32(0, true),
        offset: this.sizeAt(entry, word),
        address: this.addressAt(entry, 2 * word),
        size: this.sizeAt(entry, 4 * word),
        executable: (flags & 1) !== 0,
        writable: (flags & 2) !== 0,
      };
    });
  }

  private readSectionHeaders(): Section[] {
    const word = this.is64 ? 8 : 4;
    const position = this.sizeAt(this.header, 24 + 2 * word);
    const entries = this.table(position, this.header.getUint16(36 + 3 * word, true), 16 + 6 * word);
    const sections = entries.map((entry) => ({
      name: '',
      type: entry.getUint32(4, true),
      executable: (entry.getUint32(8, true) & 4) !== 0,
      address: this.addressAt(entry, 8 + word),
      offset: this.sizeAt(entry, 8 + 2 * word),
      size: this.sizeAt(entry, 8 + 3 * word),
      link: entry.getUint32(8 + 4 * word, true),
      entrySize: this.sizeAt(entry, 16 + 5 * word),
    }));
    const names = this.contents(sections[this.header.getUint16(38 + 3 * word, true)]);
    sections.forEach((section, index) => {
      section.name = stringAt(names, entries[index]!.getUint32(0, true), 64);
    });
    return sections;
  }

  private table(position: number, count: number, entrySize: number): DataView[] {
    const bytes = this.read(position, count * entrySize);
    return Array.from({ length: Math.floor(bytes.length / entrySize) }, (_, index) =>
      viewOf(bytes.subarray(index * entrySize, (index + 1) * entrySize)),
    );
  }
}

export function buildIdInNotes(notes: Uint8Array): string | null {
  const view = viewOf(notes);
  const padded = (size: number): number => Math.ceil(size / 4) * 4;
  for (let at = 0; at + 16 <= notes.length; ) {
    const start = at + 12 + padded(view.getUint32(at, true));
    const size = view.getUint32(at + 4, true);
    const isBuildId = view.getUint32(at + 8, true) === NT_GNU_BUILD_ID && stringAt(notes, at + 12, 4) === 'GNU';
    if (isBuildId && size > 0 && start + size <= notes.length)
      return Buffer.from(notes.subarray(start, start + size)).toString('hex');
    at = start + padded(size);
  }
  return null;
}

const utf8 = new TextDecoder();

/** The text up to the next NUL, or its first `limit` bytes. */
export function stringAt(bytes: Uint8Array, offset: number, limit: number): string {
  const rest = bytes.subarray(offset, offset + limit);
  const end = rest.indexOf(0);
  return utf8.decode(end < 0 ? rest : rest.subarray(0, end));
}

export function readerOf(bytes: Uint8Array): ReadAt {
  return (position, length) => bytes.subarray(position, position + length);
}
