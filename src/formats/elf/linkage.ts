// How a file calls other files: a PLT entry jumps through a GOT cell, which the loader fills as a relocation says.
import { type Address, addressAt, viewOf } from '../../model/address.ts';
import { type ElfFile, type Section, SectionType } from './file.ts';
import type { Range } from './ranges.ts';

/** An index into the dynamic symbol table, or an address in this file: of a function or of its IFUNC resolver. */
export type CellValue = { symbol: number } | { address: Address };

export interface PltEntry extends Range {
  /** Null for the code that calls the lazy binder. */
  cell: Address | null;
}

const RELOCATION_BYTES = 24;
const PLT_SECTIONS = ['.plt', '.plt.sec', '.plt.got', '.iplt'];

export class Linkage {
  private readonly elf: ElfFile;
  private readonly plts: Section[];
  private readonly gots: Section[];
  private relocated: Map<Address, CellValue> | undefined;

  constructor(elf: ElfFile) {
    const named = (names: string[]): Section[] =>
      elf.arch === 'x64' || elf.arch === 'arm64' ? names.flatMap((name) => elf.section(name) ?? []) : [];
    this.elf = elf;
    this.plts = named(PLT_SECTIONS);
    this.gots = named(['.got', '.got.plt']);
  }

  pltEntryAt(address: Address): PltEntry | null {
    const plt = holding(this.plts, address);
    if (!plt) return null;
    return this.elf.arch === 'x64' ? this.x64Entry(plt, address) : this.arm64Entry(plt, address);
  }

  /** Only the GOT is answered for, because the program may change any other pointer. */
  cellValue(cell: Address): CellValue | null {
    const got = holding(this.gots, cell);
    if (!got) return null;
    this.relocated ??= this.readRelocations();
    const relocated = this.relocated.get(cell);
    if (relocated) return relocated;
    // A program at a fixed address, or one with packed relocations, keeps the address in the cell.
    const stored = this.bytesAt(got, cell, 8);
    return stored.byteLength === 8 ? { address: addressAt(stored, 0) } : null;
  }

  /** `[endbr64] [mov r11d, index] [bnd] jmp [rip+cell]` */
  private x64Entry(plt: Section, address: Address): PltEntry {
    // A static program's table states no entry size, and has 8-byte entries unless they begin with endbr64.
    const head = this.bytesAt(plt, plt.address, 8);
    const isShort = head.byteLength === 8 && head.getUint16(0) === 0xff25 && head.getUint16(6) === 0x6690;
    const size = plt.entrySize === 8 || isShort ? 8 : 16;
    const start = address - ((address - plt.address) % size);
    const code = this.bytesAt(plt, start, size);
    let at = 0;
    if (code.byteLength < size) return { start, size, cell: null };
    if (code.getUint32(at) === 0xf30f1efa) at += 4;
    if (code.getUint16(at) === 0x41bb) at += 6;
    if (at < size && code.getUint8(at) === 0xf2) at += 1;
    const jumps = at + 6 <= size && code.getUint16(at) === 0xff25;
    return { start, size, cell: jumps ? start + at + 6 + code.getInt32(at + 2, true) : null };
  }

  /** `[bti c] adrp x16, page; ldr x17, [x16, #offset]; add x16, x16, #offset; [autia1716] br x17` */
  private arm64Entry(plt: Section, address: Address): PltEntry {
    const wordAt = (at: Address): number => {
      const code = this.bytesAt(plt, at, 4);
      return code.byteLength === 4 ? code.getUint32(0, true) : 0;
    };
    const isAdrp = (at: Address): boolean => (wordAt(at) & 0x9f00001f) >>> 0 === 0x90000010;
    const isBti = (at: Address): boolean => wordAt(at) === 0xd503245f;
    const header = isAdrp(plt.address) || (isBti(plt.address) && isAdrp(plt.address + 4)) ? 0 : 32;
    const first = plt.address + header;
    if (address < first) return { start: plt.address, size: header, cell: null };
    const size = wordAt(first + 12) === 0xd61f0220 ? 16 : 24;
    const start = address - ((address - first) % size);
    const adrp = isBti(start) ? start + 4 : start;
    if (!isAdrp(adrp)) return { start, size, cell: null };
    const pages = (((wordAt(adrp) << 8) >> 13) << 2) | ((wordAt(adrp) >> 29) & 3);
    return { start, size, cell: (Math.floor(adrp / 4096) + pages) * 4096 + ((wordAt(adrp + 4) >> 10) & 0xfff) * 8 };
  }

  private bytesAt(section: Section, address: Address, length: number): DataView {
    const offset = address - section.address;
    return viewOf(this.elf.read(section.offset + offset, Math.max(0, Math.min(length, section.size - offset))));
  }

  private readRelocations(): Map<Address, CellValue> {
    const values = new Map<Address, CellValue>();
    for (const section of [this.elf.section('.rela.dyn'), this.elf.section('.rela.plt')]) {
      if (section?.type !== SectionType.rela) continue;
      const view = viewOf(this.elf.contents(section));
      for (let at = 0; at + RELOCATION_BYTES <= view.byteLength; at += RELOCATION_BYTES) {
        const cell = addressAt(view, at);
        if (!holding(this.gots, cell)) continue;
        const symbol = view.getUint32(at + 12, true);
        values.set(cell, symbol ? { symbol } : { address: addressAt(view, at + 16) });
      }
    }
    return values;
  }
}

export function holding<T extends { address: Address; size: number }>(areas: T[], address: Address): T | undefined {
  for (const area of areas) if (address >= area.address && address < area.address + area.size) return area;
  return undefined;
}
