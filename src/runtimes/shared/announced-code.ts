import type { Address, Time } from '../../model/address.ts';
import type { CodeSource, Located, ProcessContext, RuntimeFacts } from '../../model/code.ts';
import { dumpPathOf } from './dump-file.ts';
import { type DumpDialect, DumpSource } from './dump-source.ts';
import { injectedDumpName } from './injected.ts';
import { type MapDialect, PerfMapSource } from './perf-map-source.ts';

export interface Announcer extends DumpDialect, MapDialect {
  /** A dump with fewer loads is one that the runtime has given up. */
  fewestLoads?: number;
}

/** The code that one process announces: in its jitdumps, or else in its perf map, which says less. */
export class AnnouncedCode implements CodeSource {
  /** By path, oldest first. */
  readonly dumps = new Map<string, DumpSource>();
  readonly map: PerfMapSource;
  readonly #process: ProcessContext;
  readonly #dialect: Announcer;
  #mappingsSeen = 0;
  /** Newest first. */
  #readable: DumpSource[] = [];

  constructor(process: ProcessContext, dialect: Announcer) {
    this.#process = process;
    this.#dialect = dialect;
    this.map = new PerfMapSource(process, dialect);
  }

  get hasDump(): boolean {
    return this.#readable.some(({ loads }) => loads >= (this.#dialect.fewestLoads ?? 0));
  }

  /** Whether the process has announced nothing that could be read. */
  get silent(): boolean {
    return !this.hasDump && this.map.path === null;
  }

  /** Whether `perf inject` has put its code into files, where it is named as native code is. */
  get injected(): boolean {
    return this.#process.mappings.some(({ path }) => injectedDumpName(path) !== null);
  }

  refresh(now: Time): Time {
    this.#openNewDumps();
    const namedUntil = Math.min(...this.#readable.map((dump) => dump.refresh(now)));
    return this.hasDump ? namedUntil : Math.min(namedUntil, this.map.refresh(now));
  }

  find(address: Address, time: Time): Located | null {
    for (const dump of this.#readable) {
      const located = dump.find(address, time);
      if (located) return located;
    }
    return this.hasDump ? null : this.map.find(address, time);
  }

  facts(): RuntimeFacts {
    const dumps = this.map.path === null && !this.injected ? [...this.dumps.values()] : this.#readable;
    return { runtime: null, scopesExact: null, notes: [...dumps, this.map].flatMap((each) => each.facts().notes) };
  }

  close(): void {
    for (const source of [...this.dumps.values(), this.map]) source.close();
  }

  #openNewDumps(): void {
    const { mappings } = this.#process;
    while (this.#mappingsSeen < mappings.length) {
      const path = dumpPathOf(mappings[this.#mappingsSeen++]!);
      if (path === null || this.dumps.has(path)) continue;
      const dump = new DumpSource(path, this.#process, this.#dialect);
      this.dumps.set(path, dump);
      if (dump.found) this.#readable.unshift(dump);
    }
  }
}
