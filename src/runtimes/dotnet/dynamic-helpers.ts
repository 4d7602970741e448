// With W^X on, the runtime announces the small helpers of ReadyToRun code at the address through which it wrote them.
// That view is unmapped at once, and a library may take its place. Only their place in the page and their size hold.
import { stringAt } from '../../formats/jitdump.ts';
import type { Address } from '../../model/address.ts';
import type { Located, ProcessContext } from '../../model/code.ts';
import { CodeIndex } from '../shared/code-index.ts';
import type { Load } from '../shared/dump-reader.ts';
import { JitUnit, locatedAlways } from '../shared/jit-unit.ts';
import { dotnetIdentity } from './names.ts';

const SYMBOL = /^stub\S* \w+<DynamicHelper>$/;
const MAX_SIZE = 128;
const PAGE_SIZE = 4096;
/** On x64 this fills the gap up to the next helper. */
const PADDING = 0xcc;
const ALIGNMENT = 8;
const STUB_INITIAL = 's'.charCodeAt(0);

export class DynamicHelpers {
  readonly #process: ProcessContext;
  /** By their offset in a page. */
  readonly #announced = new Map<number, { size: number; symbol: string }[]>();
  /** The memory that is mapped twice. */
  readonly #executable = new CodeIndex<true>();
  readonly #found = new CodeIndex<JitUnit>();
  #mappingsSeen = 0;

  constructor(process: ProcessContext) {
    this.#process = process;
  }

  /** Keeps a misplaced helper out of the dump's index, by taking its size away. */
  intercept(load: Load, bytes: Buffer, symbolAt: number): void {
    if (load.codeSize > MAX_SIZE || bytes[symbolAt] !== STUB_INITIAL) return;
    const symbol = stringAt(bytes, symbolAt);
    this.#takeNewMappings();
    if (!SYMBOL.test(symbol) || this.#executable.size === 0 || this.#executable.find(load.address, 0)) return;
    const offset = load.address % PAGE_SIZE;
    const others = this.#announced.get(offset)?.filter(({ size }) => size !== load.codeSize) ?? [];
    this.#announced.set(offset, [...others, { size: load.codeSize, symbol }]);
    load.codeSize = 0;
  }

  find(address: Address): Located | null {
    this.#takeNewMappings();
    const unit = this.#executable.find(address, 0) && (this.#found.find(address, 0)?.value ?? this.#search(address));
    return unit ? locatedAlways(unit) : null;
  }

  #search(address: Address): JitUnit | null {
    for (let start = address - (address % ALIGNMENT); start + MAX_SIZE > address; start -= ALIGNMENT) {
      for (const { size, symbol } of this.#announced.get(start % PAGE_SIZE) ?? []) {
        const bytes =
          start + size > address && this.#endsAt(start + size) ? this.#process.memory?.read(start, size) : null;
        if (!bytes) continue;
        const unit = new JitUnit(
          { address: start, size, symbol, bytes, lines: null },
          { identity: dotnetIdentity },
          null,
        );
        this.#found.add(start, size, 0, unit);
        return unit;
      }
    }
    return null;
  }

  #endsAt(end: Address): boolean {
    return process.arch !== 'x64' || end % ALIGNMENT === 0 || this.#process.memory?.read(end, 1)?.[0] === PADDING;
  }

  #takeNewMappings(): void {
    for (const { mappings } = this.#process; this.#mappingsSeen < mappings.length; this.#mappingsSeen++) {
      const { start, end, path } = mappings[this.#mappingsSeen]!;
      if (path.startsWith('/memfd:doublemapper')) this.#executable.add(start, end - start, 0, true);
    }
  }
}
