// The runtime never announces its call counting stubs, nor before .NET 10 its write barrier and all its precodes. Stubs
// fill pages of their own, each page with copies of one template that finds its data one page further on.
import type { Address } from '../../model/address.ts';
import type { Located, ProcessContext } from '../../model/code.ts';
import { JitUnit, locatedAlways } from '../shared/jit-unit.ts';
import { dotnetIdentity } from './names.ts';

const PAGE_SIZE = 0x4000;
const SMALLEST_PAGE = 0x1000;
const STUB_SIZE = 24;
const GENERATED = /^\/(memfd:doublemapper|\/anon)/;

/** How each x64 template begins. */
const TEMPLATES = [
  ['FixupPrecode', 'ff25fa3f00004c8b15fb3f0000'],
  ['StubPrecode', '4c8b15f93f0000ff25fb3f0000'],
  ['CallCountingStub', '488b05f93f000066ff08'],
] as const;

/** It lies in the first page of generated code, and begins with the store that it guards. */
const BARRIER = { start: '488937', size: 0x100, symbol: 'stub Copy<JIT_CopiedWriteBarriers>' };

export class SilentStubs {
  readonly #process: ProcessContext;
  /** Where a possible page of stubs starts, by the address of each smallest page in it. */
  readonly #pages = new Map<number, Address>();
  readonly #units = new Map<Address, JitUnit | null>();
  #firstPage: Address | null = null;
  #mappingsSeen = 0;

  constructor(process: ProcessContext) {
    this.#process = process;
  }

  find(address: Address): Located | null {
    this.#takeNewMappings();
    const smallest = address - (address % SMALLEST_PAGE);
    const isFirst = smallest === this.#firstPage;
    const page = isFirst ? smallest : this.#pages.get(smallest);
    if (page === undefined) return null;
    const start = isFirst ? page : address - ((address - page) % STUB_SIZE);
    if (!this.#units.has(start)) this.#units.set(start, isFirst ? this.#barrierIn(page) : this.#stubAt(start));
    const unit = this.#units.get(start);
    return unit?.covers(address) ? locatedAlways(unit) : null;
  }

  #takeNewMappings(): void {
    const { mappings } = this.#process;
    while (this.#mappingsSeen < mappings.length) {
      const { start, end, path, fileOffset } = mappings[this.#mappingsSeen++]!;
      if (fileOffset === 0 && path.startsWith('/memfd:doublemapper')) this.#firstPage ??= start;
      if (end - start !== PAGE_SIZE || !GENERATED.test(path)) continue;
      for (let at = start; at < end; at += SMALLEST_PAGE) this.#pages.set(at, start);
    }
  }

  #barrierIn(page: Address): JitUnit | null {
    const { start, size, symbol } = BARRIER;
    const code = Buffer.from(this.#process.memory?.read(page, SMALLEST_PAGE) ?? []);
    const at = code.indexOf(start, 0, 'hex');
    const announced = { address: page + at, size, symbol, bytes: code.subarray(at, at + size), lines: null };
    return at < 0 ? null : new JitUnit(announced, { identity: dotnetIdentity }, null);
  }

  #stubAt(address: Address): JitUnit | null {
    const bytes = this.#process.memory?.read(address, STUB_SIZE) ?? null;
    const hex = Buffer.from(bytes ?? []).toString('hex');
    const kind = TEMPLATES.find(([, start]) => hex.startsWith(start))?.[0];
    const announced = { address, size: STUB_SIZE, symbol: `stub Allocate<${kind}>`, bytes, lines: null };
    return kind ? new JitUnit(announced, { identity: dotnetIdentity }, null) : null;
  }
}
