import type { Address, Time } from '../model/address.ts';
import type { CodeSource, Located, Memory, ProcessContext, Runtime } from '../model/code.ts';
import type { Mapping } from '../model/events.ts';
import type { NativeCode } from '../runtimes/native/index.ts';
import { MappingHistory } from './mapping-history.ts';

export interface ClosableMemory extends Memory {
  close(): void;
}

/** What all the processes of a recording share. */
export interface Surroundings {
  runtimes: readonly Runtime[];
  native: NativeCode;
  /** Null for an imported recording. */
  openMemory: ((pid: number) => ClosableMemory) | null;
  launched: boolean;
  monotonic: boolean;
  searchFolders: readonly string[];
  readSource(path: string): string | null;
}

let stamps = 0;

/** One process while it runs one program: from its fork or exec to its next exec or its exit. */
export class ProcessImage implements ProcessContext {
  readonly pid: number;
  readonly startedAt: Time;
  readonly memory: ClosableMemory | null;
  readonly mappings: Mapping[];
  readonly history: MappingHistory;
  readonly launched: boolean;
  readonly monotonic: boolean;
  readonly searchFolders: readonly string[];
  readonly liveThreads = new Set<number>();
  /** Its own sources, then those of the process that it is a copy of. */
  sources: readonly CodeSource[];
  /** When the next image with this pid began. */
  replacedAt: Time = Number.POSITIVE_INFINITY;
  ended = false;
  /** Unique, and changed whenever `locate` may have new answers. */
  stamp = ++stamps;
  /** The same, but kept for as long as the code that `locate` has found stays right, which in a file is far longer. */
  lastingStamp = this.stamp;
  readonly #surroundings: Surroundings;
  readonly #parent: ProcessImage | null;
  readonly #own = new Map<Runtime, CodeSource>();
  #ownNamedUntil: Time = Number.POSITIVE_INFINITY;
  #allAnnounced = false;
  /** Itself, and each forked copy that still uses its sources. */
  #users = 1;

  constructor(pid: number, startedAt: Time, surroundings: Surroundings, parent: ProcessImage | null) {
    this.pid = pid;
    this.startedAt = startedAt;
    this.memory = surroundings.openMemory?.(pid) ?? null;
    this.mappings = [...(parent?.mappings ?? [])];
    this.history = new MappingHistory(parent?.history);
    this.launched = surroundings.launched;
    this.monotonic = surroundings.monotonic;
    this.searchFolders = surroundings.searchFolders;
    this.sources = parent?.sources ?? [];
    this.#surroundings = surroundings;
    this.#parent = parent;
    if (parent) parent.#users++;
  }

  get ownSources(): CodeSource[] {
    return [...this.#own.values()];
  }

  /** Samples up to this time can be named for good. */
  get namedUntil(): Time {
    return Math.min(this.#ownNamedUntil, this.#parent?.namedUntil ?? Number.POSITIVE_INFINITY);
  }

  symbolAddress(mapping: Mapping, symbol: string): Address | null {
    return this.#surroundings.native.symbolAddress(mapping, symbol);
  }

  readSource(path: string): string | null {
    return this.#surroundings.readSource(path);
  }

  map(mapping: Mapping, time: Time): void {
    const { replacements } = this.history;
    if (!this.history.add(mapping, time)) return;
    this.stamp = ++stamps;
    if (mapping.path !== '//anon' || this.history.replacements > replacements) this.lastingStamp = this.stamp;
    this.mappings.push(mapping);
    const { native, runtimes } = this.#surroundings;
    native.open(mapping, this);
    for (const runtime of runtimes) {
      const source = this.#own.has(runtime) ? null : runtime.detect(mapping, this);
      if (!source) continue;
      this.#own.set(runtime, source);
      this.lastingStamp = this.stamp;
      this.sources = [...runtimes.flatMap((each) => this.#own.get(each) ?? []), ...(this.#parent?.sources ?? [])];
      return;
    }
  }

  refresh(now: Time): void {
    this.stamp = ++stamps;
    if (!this.#allAnnounced) this.lastingStamp = this.stamp;
    let namedUntil = Number.POSITIVE_INFINITY;
    for (const source of this.#own.values()) namedUntil = Math.min(namedUntil, source.refresh(now));
    this.#ownNamedUntil = this.ended ? Number.POSITIVE_INFINITY : namedUntil;
    this.#allAnnounced = !this.memory && this.namedUntil === Number.POSITIVE_INFINITY;
  }

  /** Generated code comes first, since it can lie inside a mapped file, as ReadyToRun code and V8's builtins do. */
  locate(address: Address, time: Time): Located | null {
    for (const source of this.sources) {
      const located = source.find(address, time);
      if (located) return located;
    }
    const mapped = this.history.find(address, time);
    const located = mapped && this.#surroundings.native.find(mapped.mapping, address);
    return located && { unit: located.unit, start: located.start, from: mapped.from, until: mapped.until };
  }

  /** Whether naming this address may need a symbol table, of a file or of the kernel. */
  needsSymbols(address: Address, time: Time): boolean {
    return address < 0 || /^\/(?!\/?anon)/.test(this.history.find(address, time)?.mapping.path ?? '');
  }

  release(): void {
    if (--this.#users > 0) return;
    for (const source of this.#own.values()) source.close();
    this.memory?.close();
    if (this.#parent) this.#parent.release();
  }
}
