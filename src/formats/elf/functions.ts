// Which function holds an address, from all that a file and its debug file say.
import type { Address } from '../../model/address.ts';
import { unwindRanges } from './eh-frame.ts';
import type { ElfFile } from './file.ts';
import { holding, Linkage } from './linkage.ts';
import type { Range, RangeIndex } from './ranges.ts';
import { SymbolTable } from './symbols.ts';

export interface ElfFunction extends Range {
  /** Null where only the bounds are known. A PLT entry has the symbol that it leads to. */
  symbol: string | null;
  kind: 'function' | 'plt' | 'resolver';
}

export class ElfFunctions {
  private readonly elf: ElfFile;
  private readonly linkage: Linkage;
  private readonly dynamic: SymbolTable | null;
  private readonly full: SymbolTable | null;
  private readonly byStart = new Map<Address, ElfFunction>();
  private unwind: RangeIndex | undefined;

  /** `symbolFile` is the file itself, or the debug file that holds its symbol table. */
  constructor(elf: ElfFile, symbolFile: ElfFile) {
    this.elf = elf;
    this.linkage = new Linkage(elf);
    this.dynamic = SymbolTable.of(elf, 'dynsym');
    this.full = SymbolTable.of(symbolFile, 'symtab');
  }

  /** Only the exported functions have names. */
  get stripped(): boolean {
    return this.full === null;
  }

  /** The same object for every address of a function. */
  at(address: Address): ElfFunction | null {
    const entry = this.linkage.pltEntryAt(address);
    const range = entry ?? this.table?.code.covering(address) ?? this.boundsWithoutSize(address);
    if (!range) return null;
    const { start, size } = range;
    let found = this.byStart.get(start);
    if (!found) {
      if (entry)
        found = { start, size, kind: 'plt', symbol: entry.cell === null ? null : this.symbolOfCell(entry.cell) };
      else {
        const best = this.table?.aliasesAt(start)[0];
        found = { start, size, kind: best?.resolver ? 'resolver' : 'function', symbol: best?.name ?? null };
      }
      this.byStart.set(start, found);
    }
    // Tables that disagree give one start two sizes.
    return address < start + found.size ? found : null;
  }

  /** What the loader stores in a GOT cell. */
  symbolOfCell(cell: Address): string | null {
    const value = this.linkage.cellValue(cell);
    if (!value) return null;
    if ('symbol' in value) return this.dynamic?.nameOf(value.symbol) || null;
    const aliases = this.table?.aliasesAt(value.address) ?? [];
    return (aliases.find(({ resolver }) => resolver) ?? aliases[0])?.name ?? null;
  }

  /** The address in this file that a GOT cell points to. */
  targetOfCell(cell: Address): Address | null {
    const value = this.linkage.cellValue(cell);
    return value && 'address' in value ? value.address : null;
  }

  addressOf(symbol: string): Address | null {
    return this.dynamic?.addressOf(symbol) ?? this.full?.addressOf(symbol) ?? null;
  }

  private get table(): SymbolTable | null {
    return this.full ?? this.dynamic;
  }

  /**
   * Unwind information bounds most code that has no symbol. Assembly often has neither that nor a size: its label
   * then reaches to whatever comes next, but only in a full table, where no hidden function can lie between.
   */
  private boundsWithoutSize(address: Address): Range | null {
    this.unwind ??= unwindRanges(this.elf);
    const unwound = this.unwind.covering(address);
    if (unwound || !this.full) return unwound;
    const start = this.full.code.startBefore(address);
    const section = holding(
      this.elf.sections.filter(({ executable }) => executable),
      address,
    );
    if (!section || start < section.address || this.unwind.startBefore(address) >= start) return null;
    if (this.full.code.covering(start) || this.full.aliasesAt(start).length === 0) return null;
    const end = Math.min(
      this.full.code.startAfter(address),
      this.unwind.startAfter(address),
      section.address + section.size,
    );
    return { start, size: end - start };
  }
}
