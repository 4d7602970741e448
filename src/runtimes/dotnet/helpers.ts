// The libcoreclr that ships has no symbols, yet compiled code calls its helpers to allocate and to store references.
// Since .NET 10 these are written in assembly, so they are the same in every build and can be told by their bytes.
import type { Address } from '../../model/address.ts';
import { blankIdentity } from '../../model/blank.ts';
import type { Located, ProcessContext } from '../../model/code.ts';
import type { Mapping } from '../../model/events.ts';
import type { Identity } from '../../model/profile.ts';
import { JitUnit, locatedAlways } from '../shared/jit-unit.ts';

/** `mark` is a run of bytes, found nowhere else in the library, that lies `markAt` bytes into the helper. */
type Helper = [symbol: string, size: number, markAt: number, mark: string];

const HELPERS: Record<string, Helper[]> = {
  x64: [
    ['RhpNewFast', 0x40, 0x14, '8b5304488b7008488b384829f74839fa770f'],
    ['RhpNewObject', 0x4c, 0x0f, '488d4c24084889fb31d2e8'],
    ['RhNewString', 0x70, 0, '4881fedfffff3f7760488d04751d000000'],
    ['RhpNewArrayFast', 0x76, 0, '4881feffffff7f77630fb707480fafc6'],
    ['RhpNewPtrArrayFast', 0x69, 0, '4881fe000000080f8373ffffff678d04f5'],
    ['RhpNewVariableSizeObject', 0x50, 0x0f, '488d4c24084889fb4889f24831f6e8'],
    ['JIT_CheckedWriteBarrier', 0x22, 0x07, '483b387212488d05'],
    ['JIT_ByRefWriteBarrier', 0x109, 0x0d, '0f82ed000000483b3d'],
  ],
  arm64: [
    ['RhpNewFast', 0x54, 0x20, '020440b96c0440f96d0040f9ad010ccb'],
    ['RhNewString', 0x74, 0, 'e2fb9fd2e2ffa7f23f0002eb08030054'],
    ['RhpNewArrayFast', 0x70, 0, 'e27b40b23f0002eb0803005402004079'],
    ['RhpNewPtrArrayFast', 0x60, 0, '0200a1d23f0002eb42fcff5422f07dd3'],
  ],
};

const CORECLR = /\/libcoreclr\.so( \(deleted\))?$/;

export function coreclrOf({ mappings }: ProcessContext): Mapping | undefined {
  return mappings.find(({ path }) => CORECLR.test(path));
}

/** The helpers of one live process. */
export class Helpers {
  readonly #process: ProcessContext;
  #library: Mapping | undefined;
  #units: JitUnit[] | undefined;

  constructor(process: ProcessContext) {
    this.#process = process;
  }

  find(address: Address): Located | null {
    if (!this.#process.memory) return null;
    this.#library ??= coreclrOf(this.#process);
    const library = this.#library;
    if (!library || address < library.start || address >= library.end) return null;
    this.#units ??= this.#search(library);
    const unit = this.#units.find((each) => each.covers(address));
    return unit ? locatedAlways(unit) : null;
  }

  #search(library: Mapping): JitUnit[] {
    const { start, end, path } = library;
    const hasSymbols = this.#process.symbolAddress(library, 'RhpNewFast') !== null;
    const bytes = hasSymbols ? null : this.#process.memory?.read(start, end - start);
    if (!bytes) return [];
    const code = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const identity = (symbol: string): Identity => ({
      ...blankIdentity(symbol),
      source: 'libcoreclr.so',
      role: 'runtime',
      module: path,
    });
    return (HELPERS[process.arch] ?? []).flatMap(([symbol, size, markAt, mark]) => {
      const at = code.indexOf(mark, 0, 'hex');
      if (at < markAt || code.includes(mark, at + 1, 'hex')) return [];
      const own = Uint8Array.from(code.subarray(at - markAt, at - markAt + size));
      return new JitUnit({ address: start + at - markAt, size, symbol, bytes: own, lines: null }, { identity }, null);
    });
  }
}
