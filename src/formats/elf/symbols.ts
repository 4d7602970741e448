// One symbol table. It stays in its raw bytes, and a name is read from the file only when it is asked for.
import { type Address, viewOf } from '../../model/address.ts';
import { type ElfFile, type Section, SectionType, stringAt } from './file.ts';
import { RangeIndex } from './ranges.ts';

const MAX_NAME_BYTES = 16384;
const USUAL_NAME_BYTES = 512;
/** Identical code folding gives one address to thousands of trivial functions. */
const MAX_ALIASES = 32;

const STT_NOTYPE = 0;
const STT_FUNC = 2;
const STT_GNU_IFUNC = 10;
const STB_LOCAL = 0;

export interface ElfSymbol {
  /** With its version, where the table spells one: `memcpy@@GLIBC_2.14`. */
  name: string;
  /** An IFUNC: the code at this address picks the implementation that the name will stand for. */
  resolver: boolean;
  local: boolean;
}

export class SymbolTable {
  private readonly elf: ElfFile;
  private readonly view: DataView;
  private readonly count: number;
  private readonly entrySize: number;
  private readonly valueOffset: number;
  private readonly infoOffset: number;
  private readonly stringSection: Section | undefined;
  private strings: Buffer | undefined;
  private index: RangeIndex | undefined;

  static of(elf: ElfFile, kind: 'symtab' | 'dynsym'): SymbolTable | null {
    const section = elf.sections.find(({ type }) => type === SectionType[kind]);
    return section ? new SymbolTable(elf, section) : null;
  }

  private constructor(elf: ElfFile, section: Section) {
    this.elf = elf;
    this.view = viewOf(elf.contents(section));
    this.entrySize = elf.is64 ? 24 : 16;
    this.valueOffset = elf.is64 ? 8 : 4;
    this.infoOffset = elf.is64 ? 4 : 12;
    this.count = Math.floor(this.view.byteLength / this.entrySize);
    this.stringSection = elf.sections[section.link];
  }

  /** The functions and assembly labels. */
  get code(): RangeIndex {
    this.index ??= this.indexCode();
    return this.index;
  }

  /** The names of the code that starts here, the one that a programmer would know first. */
  aliasesAt(address: Address): ElfSymbol[] {
    const ids = Array.from(this.code.idsStartingAt(address).subarray(-MAX_ALIASES));
    const symbols = ids.map((id) => {
      const info = this.view.getUint8(id * this.entrySize + this.infoOffset);
      return { name: this.nameOf(id), resolver: (info & 15) === STT_GNU_IFUNC, local: info >> 4 === STB_LOCAL };
    });
    // `$x` and `$d` mark code and data on Arm, and `.L` begins an assembler's own label.
    return symbols.filter(({ name }) => !/^(\$[adtx](\.|$)|\.L|$)/.test(name)).sort(byFamiliarity);
  }

  nameOf(id: number): string {
    if (id >= this.count || !this.stringSection) return '';
    const offset = this.view.getUint32(id * this.entrySize, true);
    const available = Math.max(0, this.stringSection.size - offset);
    const position = this.stringSection.offset + offset;
    let bytes = this.elf.read(position, Math.min(available, USUAL_NAME_BYTES));
    if (!bytes.includes(0)) bytes = this.elf.read(position, Math.min(available, MAX_NAME_BYTES));
    return stringAt(bytes, 0, MAX_NAME_BYTES);
  }

  /** The address of a function or variable that this file defines. */
  addressOf(name: string): Address | null {
    if (!this.strings) {
      const bytes = this.elf.contents(this.stringSection);
      this.strings = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    }
    // Linkers store a name inside a longer one that ends the same way, so any match may be the one in use.
    const offsets = new Set<number>();
    const needle = Buffer.from(`${name}\0`);
    for (let at = this.strings.indexOf(needle); at >= 0; at = this.strings.indexOf(needle, at + 1)) offsets.add(at);
    if (offsets.size === 0) return null;
    for (let at = 0; at < this.count * this.entrySize; at += this.entrySize) {
      const defined = this.view.getUint16(at + this.infoOffset + 2, true) !== 0;
      if (defined && offsets.has(this.view.getUint32(at, true)))
        return this.elf.addressAt(this.view, at + this.valueOffset);
    }
    return null;
  }

  private indexCode(): RangeIndex {
    const { elf, view, count, entrySize, valueOffset, infoOffset } = this;
    const executable = Uint8Array.from(elf.sections, (section) => Number(section.executable));
    const starts = new Float64Array(count).fill(Number.NaN);
    const sizes = new Float64Array(count);
    for (let id = 0, at = 0; id < count; id++, at += entrySize) {
      const type = view.getUint8(at + infoOffset) & 15;
      if (type !== STT_FUNC && type !== STT_NOTYPE && type !== STT_GNU_IFUNC) continue;
      if (executable[view.getUint16(at + infoOffset + 2, true)] !== 1) continue;
      const value = elf.addressAt(view, at + valueOffset);
      // The lowest bit marks a Thumb function.
      starts[id] = elf.arch === 'arm' ? value - (value & 1) : value;
      sizes[id] = view.getUint32(at + 2 * valueOffset, true);
    }
    return new RangeIndex(starts, sizes);
  }
}

export function withoutVersion(name: string): string {
  return name.replace(/(?<=.)@.*/s, '');
}

/** `free` comes before `__libc_free`, `__GI___libc_free` and `cfree@GLIBC_2.2.5`. */
function byFamiliarity(a: ElfSymbol, b: ElfSymbol): number {
  const underscores = ({ name }: ElfSymbol): number => name.search(/[^_]|$/);
  return (
    Number(a.resolver) - Number(b.resolver) ||
    Number(a.local) - Number(b.local) ||
    underscores(a) - underscores(b) ||
    withoutVersion(a.name).length - withoutVersion(b.name).length ||
    (a.name < b.name ? -1 : 1)
  );
}
