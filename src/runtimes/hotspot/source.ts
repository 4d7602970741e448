import type { Address, Time } from '../../model/address.ts';
import type { CodeSource, Located, ProcessContext, RuntimeFacts } from '../../model/code.ts';
import type { Mapping } from '../../model/events.ts';
import type { ThreadRole } from '../../model/profile.ts';
import { CodeCache } from './code-cache.ts';
import type { Machine } from './machine.ts';
import { attempt, Unreadable, VmMemory } from './memory.ts';
import { NOTES } from './notes.ts';
import { type Flags, readCommand, readFlags, readVersion, type Version } from './settings.ts';
import { launchedSource } from './sources.ts';
import { type SymbolLookup, type VmAccess, VmStructs } from './structs.ts';
import { threadRole } from './threads.ts';

const POLL_MILLISECONDS = { calm: 8, alert: 2 };
/**
 * Many JVMs live for less than a second, and one that frees methods soon reuses their memory. Such a VM goes unwatched
 * for about 0.3 s while symbols are read, so that waits for a minute, of which it is a small share.
 */
const URGENT_POLLS = { calm: 400, churning: 20_000 };
const CODE_CACHE = /^(\/\/?anon|\[anon|$)/;

/** The generated code of one JVM, read from its memory while it runs. */
export class HotSpotSource implements CodeSource {
  readonly #libjvm: Mapping;
  readonly #process: ProcessContext;
  readonly #machine: Machine;
  readonly #clock: () => Time;
  #polls = 0;
  #opened = false;
  #version: Version | null = null;
  #flags: Flags | null = null;
  #cache: CodeCache | null = null;
  #problem: string | null = null;

  constructor(libjvm: Mapping, process: ProcessContext, machine: Machine, clock: () => Time) {
    this.#libjvm = libjvm;
    this.#process = process;
    this.#machine = machine;
    this.#clock = clock;
  }

  get pollMilliseconds(): number {
    return POLL_MILLISECONDS[this.urgent || this.#state === 'churning' ? 'alert' : 'calm'];
  }

  get urgent(): boolean {
    return this.#polls < URGENT_POLLS[this.#state];
  }

  get #state(): 'calm' | 'churning' {
    return this.#cache?.churning ? 'churning' : 'calm';
  }

  refresh(): Time {
    this.#polls++;
    if (!this.#opened && this.#hasStarted()) this.#open();
    attempt(() => this.#cache?.refresh());
    return Number.POSITIVE_INFINITY;
  }

  find(address: Address, time: Time): Located | null {
    return this.#cache?.find(address, time) ?? null;
  }

  threadRole(name: string): ThreadRole | null {
    return threadRole(name, this.#flags?.UseSerialGC === 1);
  }

  facts(): RuntimeFacts {
    const flags = this.#cache && this.#flags;
    const scopesExact = flags && flags.DebugNonSafepoints === 1;
    const notes = [
      this.#problem,
      this.#cache?.hasBadScopes && NOTES.badScopes,
      scopesExact === false && NOTES.approximate,
      flags?.PreserveFramePointer === 1 && NOTES.framePointers,
    ];
    const runtime = this.#version ? `HotSpot ${this.#version.release}` : 'JVM';
    return { runtime, scopesExact, notes: notes.filter((note) => typeof note === 'string') };
  }

  close(): void {}

  /** The VM maps its code cache only after it has filled in its tables and read its options. */
  #hasStarted(): boolean {
    const { mappings, launched } = this.#process;
    return !launched || mappings.slice(mappings.indexOf(this.#libjvm)).some(({ path }) => CODE_CACHE.test(path));
  }

  #open(): void {
    const process = this.#process;
    this.#opened = true;
    if (!process.memory) return;
    const memory = new VmMemory(process.memory);
    const symbol = this.#symbolLookup();
    try {
      const vm: VmAccess = { memory, symbol, structs: new VmStructs(memory, symbol) };
      this.#version = readVersion(vm);
      this.#flags = readFlags(vm);
      this.#cache = new CodeCache(vm, {
        machine: this.#machine,
        feature: this.#version.feature,
        flags: this.#flags,
        fromBirth: process.launched,
        clock: this.#clock,
        sourceLine: launchedSource(attempt(() => readCommand(vm)) ?? '', process),
      });
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      if (symbol('gHotSpotVMStructs') === null) this.#problem = NOTES.notHotSpot;
      else if (!process.memory.read(this.#libjvm.start, 1)) this.#problem = NOTES.unreadable;
      else this.#problem = NOTES.unknownLayout(this.#version?.release ?? null, error.message);
    }
  }

  #symbolLookup(): SymbolLookup {
    const addresses = new Map<string, Address | null>();
    return (name) => {
      if (!addresses.has(name)) addresses.set(name, this.#process.symbolAddress(this.#libjvm, name));
      return addresses.get(name) ?? null;
    };
  }
}
