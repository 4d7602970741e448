import { dirname } from 'node:path';
import { stringAt } from '../../formats/jitdump.ts';
import type { Address, Time } from '../../model/address.ts';
import type { CodeBody, CodeSource, Located, ProcessContext, Runtime, RuntimeFacts } from '../../model/code.ts';
import type { Mapping } from '../../model/events.ts';
import type { ScopeRange } from '../../model/instruction.ts';
import type { ThreadRole } from '../../model/profile.ts';
import { whyNoDump } from '../shared/advice.ts';
import { AnnouncedCode } from '../shared/announced-code.ts';
import { dumpPathOf } from '../shared/dump-file.ts';
import type { JitUnit } from '../shared/jit-unit.ts';
import { BuiltinCopies } from './builtin-copy.ts';
import { JumpTables } from './jump-tables.ts';
import { nodeEnvironment } from './launch.ts';
import { Leftovers, logsIn } from './leftovers.ts';
import { mappedIdentity, scopesOf } from './scopes.ts';
import { Scripts } from './scripts.ts';
import { nodeVersion } from './version.ts';

const NODE = /\/(node(js)?-?[\d.]*|libnode\.so[\d.]*)( \(deleted\))?$/;
/** Each thread announces the builtins again, and may have its own copy of them. */
const BUILTIN = /^(Builtin|BytecodeHandler):/;
const BUILTIN_INITIAL = 'B'.charCodeAt(0);
const WASM = /-(liftoff|turbofan)$/;

class V8Code implements CodeSource {
  readonly #process: ProcessContext;
  readonly #announced: AnnouncedCode;
  readonly #scripts: Scripts;
  readonly #copies: BuiltinCopies;
  readonly #jumpTables: JumpTables;
  readonly #leftovers: Leftovers | null;
  #version: string | null | undefined;

  constructor(process: ProcessContext) {
    this.#process = process;
    this.#scripts = new Scripts(process);
    this.#announced = new AnnouncedCode(process, {
      identity: (symbol) => mappedIdentity(symbol, this.#scripts),
      body: (unit, bytes) => this.#bodyOf(unit, bytes),
      onLoad: ({ address }, bytes, symbolAt) => {
        if (bytes[symbolAt] !== BUILTIN_INITIAL) this.#note(address, stringAt(bytes, symbolAt));
      },
      isCopied: (symbol) => BUILTIN.test(symbol),
      writes: 'stdio',
      prompt: true,
    });
    this.#copies = new BuiltinCopies(process.mappings, NODE);
    const isFunction = (address: Address): boolean =>
      this.#announced.find(address, Number.MAX_VALUE)?.start === address;
    this.#jumpTables = new JumpTables(process.memory, isFunction);
    this.#leftovers = process.launched ? new Leftovers(process.pid, this.#announced) : null;
  }

  refresh(now: Time): Time {
    const namedUntil = this.#announced.refresh(now);
    this.#leftovers?.removeSome(now);
    if (this.#version === undefined && !this.#announced.silent) this.#version = nodeVersion(this.#process, NODE);
    return namedUntil;
  }

  find(address: Address, time: Time): Located | null {
    const located = this.#announced.find(address, time);
    if (located) return located;
    for (const twin of this.#copies.twinsOf(address)) {
      const original = this.#announced.find(twin, time);
      if (original) return { ...original, start: original.start + address - twin };
    }
    return this.#jumpTables.find(address);
  }

  threadRole(name: string): ThreadRole | null {
    // These threads both compile and collect garbage.
    return /^(V8Worker|V8 DefaultWorke)/.test(name) ? 'runtime' : null;
  }

  facts(): RuntimeFacts {
    const notes = [...this.#announced.facts().notes, ...this.#advice()];
    return { runtime: this.#version ? `Node ${this.#version}` : 'Node', scopesExact: null, notes };
  }

  close(): void {
    this.#announced.close();
    this.#scripts.forgetMisses();
    this.#leftovers?.removeAll();
  }

  /** While recording, the scripts are read at once, since they may change or go, and the time is free. */
  #bodyOf(unit: JitUnit, bytes: Uint8Array): CodeBody {
    const scripts = this.#scripts;
    const early = this.#process.memory ? scopesOf(unit, scripts) : [];
    return {
      bytes,
      get scopes(): ScopeRange[] {
        return early.length > 0 ? early : scopesOf(unit, scripts);
      },
    };
  }

  #note(address: Address, symbol: string): void {
    if (WASM.test(symbol)) this.#jumpTables.noteFunction(address);
    else this.#scripts.noteSymbol(symbol);
  }

  #advice(): string[] {
    const { dumps, injected, silent } = this.#announced;
    // `node --version` never starts V8, whose first act is to map memory for code.
    if (dumps.size > 0 || injected || !this.#process.mappings.some(({ path }) => path === '//anon')) return [];
    const remedy = this.#process.launched
      ? whyNoDump('its working folder', 'NODE_OPTIONS')
      : 'Start it with `node --perf-prof`, in a folder that it can write to.';
    return [
      `A Node process wrote no jitdump, so its JavaScript has no ${silent ? 'names' : 'source lines'}. ${remedy}`,
    ];
  }
}

/** Node under another name gives itself away by the log that it opens beside its dump. */
function isV8(mapping: Mapping, { memory, pid }: ProcessContext): boolean {
  const dump = memory && dumpPathOf(mapping);
  return dump ? logsIn(dirname(dump), pid).length > 0 : NODE.test(mapping.path);
}

export const v8: Runtime = {
  environment: nodeEnvironment,
  detect: (mapping, process) => (isV8(mapping, process) ? new V8Code(process) : null),
};
