import { basename } from 'node:path';
import type { ElfFile, Segment } from '../../formats/elf/file.ts';
import { type ElfFunction, ElfFunctions } from '../../formats/elf/functions.ts';
import { holding } from '../../formats/elf/linkage.ts';
import { withoutVersion } from '../../formats/elf/symbols.ts';
import { type Address, addressToHex } from '../../model/address.ts';
import type { CodeUnit, FileSpace, Located } from '../../model/code.ts';
import type { Mapping } from '../../model/events.ts';
import { generatedIdentity } from '../generated-identity.ts';
import { injectedDumpName } from '../shared/injected.ts';
import { readableName } from './demangle.ts';
import type { Absence, Binary } from './locate.ts';
import { locatedAt, nativeIdentity, unlistedUnit } from './unit.ts';

/** A larger function keeps its share, but gets no listing. */
export const MAX_FUNCTION_BYTES = 4 * 2 ** 20;

/** One program or library, for all the processes that map it. Its tables are read at its first sample. */
export class NativeModule implements FileSpace {
  readonly path: string;
  readonly name: string;
  readonly binary: Binary | null;
  readonly absence: Absence | null;
  private readonly segments: Segment[];
  private readonly findSymbols: (elf: ElfFile) => ElfFile;
  private readonly units = new Map<ElfFunction | null, CodeUnit>();
  private readonly names = new Map<string, string>();
  private loaded: ElfFunctions | undefined;

  constructor(path: string, binary: Binary | Absence, findSymbols: (elf: ElfFile) => ElfFile) {
    this.path = path;
    this.name = basename(path);
    this.binary = typeof binary === 'string' ? null : binary;
    this.absence = typeof binary === 'string' ? binary : null;
    this.segments = this.binary?.elf.segments ?? [];
    this.findSymbols = findSymbols;
  }

  get functions(): ElfFunctions | undefined {
    if (this.binary) this.loaded ??= new ElfFunctions(this.binary.elf, this.findSymbols(this.binary.elf));
    return this.loaded;
  }

  /** The units handed out so far that have no name. */
  get unnamedUnits(): CodeUnit[] {
    return [...this.units.values()].filter(({ named }) => !named);
  }

  find(mapping: Mapping, address: Address): Located {
    const bias = this.bias(mapping);
    const found = bias === null ? null : (this.functions?.at(address - bias) ?? null);
    let unit = this.units.get(found);
    if (!unit) {
      const label = this.name.startsWith('[') ? this.name : `[${this.name}]`;
      unit = found ? this.unitOf(found) : unlistedUnit(nativeIdentity(label, label, this.name));
      if (found?.symbol && injectedDumpName(this.path)) {
        // Generated code refers to addresses in its process, and not in the file that was made up for it.
        const identity = generatedIdentity(found.symbol);
        unit = { ...unit, address: found.start + bias!, space: undefined, identity: () => identity };
      }
      this.units.set(found, unit);
    }
    return locatedAt(unit, found ? found.start + bias! : mapping.start);
  }

  /** What the loader added to the file's addresses. */
  bias({ start, end, fileOffset }: Mapping): number | null {
    const segment = this.segments.find(
      ({ executable, offset, size }) => executable && offset < fileOffset + (end - start) && fileOffset < offset + size,
    );
    return segment ? start - fileOffset + segment.offset - segment.address : null;
  }

  /** Writable data is not answered for: the file has only its first value. */
  read(address: Address, length: number): Uint8Array | null {
    const segment = holding(this.segments, address);
    if (!segment || (segment.writable && !segment.executable)) return null;
    if (address + length > segment.address + segment.size) return null;
    const bytes = this.binary!.elf.read(segment.offset + address - segment.address, length);
    return bytes.length === length ? bytes : null;
  }

  nameAt(address: Address): string | null {
    if (!holding(this.segments, address)?.executable) return null;
    const found = this.functions?.at(address);
    if (!found) return null;
    const name = this.nameOf(found);
    if (address === found.start) return name;
    return found.symbol === null ? this.offsetName(address) : `${name}+0x${addressToHex(address - found.start)}`;
  }

  nameOfCell(cell: Address): string | null {
    const symbol = this.functions?.symbolOfCell(cell) ?? null;
    if (symbol !== null) return this.readable(symbol);
    const target = this.functions?.targetOfCell(cell) ?? null;
    return target === null ? null : this.nameAt(target);
  }

  private nameOf({ start, symbol, kind }: ElfFunction): string {
    if (symbol === null) return this.offsetName(start) + (kind === 'plt' ? '@plt' : '');
    const suffix = { function: '', plt: '@plt', resolver: ' (ifunc resolver)' }[kind];
    return this.readable(symbol) + suffix;
  }

  /** Thousands of calls lead to the same few functions. */
  private readable(symbol: string): string {
    const name = this.names.get(symbol) ?? readableName(withoutVersion(symbol));
    this.names.set(symbol, name);
    return name;
  }

  private offsetName(address: Address): string {
    return `${this.name}+0x${addressToHex(address)}`;
  }

  private unitOf(found: ElfFunction): CodeUnit {
    const { start, size, symbol, kind } = found;
    // A 32-bit program can run on a 64-bit machine, whose decoder would misread it.
    const listable = size <= MAX_FUNCTION_BYTES && this.binary!.elf.is64;
    let bytes: Uint8Array | null = null;
    const retain = (): void => {
      bytes ??= listable ? this.read(start, size) : null;
    };
    // Demangling now, while the program runs, keeps it out of the wait for the report.
    const name = this.nameOf(found);
    const identity = nativeIdentity(name, symbol === null ? name : symbol + (kind === 'plt' ? '@plt' : ''), this.name);
    return {
      address: start,
      size,
      named: symbol !== null,
      keepsFramePointer: true,
      space: this,
      identity: () => identity,
      retain,
      body: () => {
        retain();
        return bytes && { bytes };
      },
    };
  }
}
