import type { Address, Time } from '../../model/address.ts';
import type { CodeSource, Located, ProcessContext, Runtime, RuntimeFacts } from '../../model/code.ts';
import type { ThreadRole } from '../../model/profile.ts';
import { whyNoDump } from '../shared/advice.ts';
import { AnnouncedCode } from '../shared/announced-code.ts';
import type { Load } from '../shared/dump-reader.ts';
import { processVariable, removeFile } from '../shared/files.ts';
import { DynamicHelpers } from './dynamic-helpers.ts';
import { Helpers } from './helpers.ts';
import { dotnetEnvironment, dumpIsUnwanted, removeDeadEndpoints, START_ADVICE } from './launch.ts';
import { dotnetIdentity } from './names.ts';
import { Precodes } from './precodes.ts';
import { SilentStubs } from './silent-stubs.ts';

/** A single-file app has no libcoreclr, but maps its code twice as every other does. */
const RUNTIME_MAPPING = /\/libcoreclr\.so( \(deleted\))?$|^\/memfd:doublemapper/;
const VERSION = /\/Microsoft\.NETCore\.App\/(\d[^/]*)\/libcoreclr\.so/;
/** The runtime announces more than this before any `Main` runs, unless it has given up its dump. */
const FEWEST_LOADS = 10;

const THREAD_ROLES: [RegExp, ThreadRole][] = [
  [/^\.NET (BGC|Server GC|Server BGC)/, 'gc'],
  [/^\.NET Tiered/, 'compiler'],
  [/^\.NET (Finalizer|EventPipe|DebugPipe|Debugger|SynchManag|SigHandler|TP Gate)/, 'runtime'],
];

/** On x64 the runtime announces a resolve stub with the size of a lookup stub. */
const RESOLVE_STUB = { announced: 0x18, real: 0x70, symbol: /^stub(<\d+>)? GenerateResolveStub/ };

function correctSize(load: Load, bytes: Buffer, symbolAt: number): void {
  const { announced, real, symbol } = RESOLVE_STUB;
  if (load.codeSize === announced && symbol.test(bytes.toString('latin1', symbolAt, symbolAt + 40)))
    load.codeSize = real;
}

class DotnetCode implements CodeSource {
  readonly #process: ProcessContext;
  readonly #announced: AnnouncedCode;
  readonly #silentStubs: SilentStubs;
  readonly #dynamicHelpers: DynamicHelpers;
  readonly #helpers: Helpers;
  readonly #precodes: Precodes;

  constructor(process: ProcessContext) {
    this.#process = process;
    this.#announced = new AnnouncedCode(process, {
      identity: dotnetIdentity,
      onLoad: (load, bytes, symbolAt) => {
        correctSize(load, bytes, symbolAt);
        this.#dynamicHelpers.intercept(load, bytes, symbolAt);
      },
      writes: 'at once',
      prompt: true,
      fewestLoads: FEWEST_LOADS,
      mapFolder: process.memory && processVariable(process.pid, 'DOTNET_PerfMapJitDumpPath'),
    });
    this.#silentStubs = new SilentStubs(process);
    this.#dynamicHelpers = new DynamicHelpers(process);
    this.#helpers = new Helpers(process);
    this.#precodes = new Precodes(process, (address) => this.find(address, Number.MAX_VALUE));
  }

  refresh(now: Time): Time {
    return this.#announced.refresh(now);
  }

  find(address: Address, time: Time): Located | null {
    return (
      this.#announced.find(address, time) ??
      this.#silentStubs.find(address) ??
      this.#dynamicHelpers.find(address) ??
      this.#helpers.find(address)
    );
  }

  nameOfStub(address: Address): string | null {
    return this.#precodes.nameOfUncompiled(address);
  }

  threadRole(name: string): ThreadRole | null {
    return THREAD_ROLES.find(([pattern]) => pattern.test(name))?.[1] ?? null;
  }

  facts(): RuntimeFacts {
    const version = this.#process.mappings.map(({ path }) => VERSION.exec(path)?.[1]).find(Boolean);
    const notes = this.#announced.facts().notes;
    return {
      runtime: version ? `.NET ${version}` : '.NET',
      scopesExact: null,
      notes: notes.length > 0 ? notes : this.#advice(),
    };
  }

  close(): void {
    this.#announced.close();
    if (!this.#process.launched) return;
    if (dumpIsUnwanted()) for (const path of this.#announced.dumps.keys()) removeFile(path);
    removeDeadEndpoints(this.#process.pid);
  }

  #advice(): string[] {
    const { hasDump, injected, silent } = this.#announced;
    if (hasDump || injected) return [];
    const remedy = this.#process.launched
      ? whyNoDump('the temporary folder', 'the DOTNET_PerfMap variables')
      : `Start it with ${START_ADVICE} in its environment.`;
    const unnamed = silent ? 'managed' : 'ReadyToRun';
    return [`A .NET process wrote no usable jitdump, so its ${unnamed} code has no names. ${remedy}`];
  }
}

export const dotnet: Runtime = {
  environment: dotnetEnvironment,
  detect: (mapping, process) => (RUNTIME_MAPPING.test(mapping.path) ? new DotnetCode(process) : null),
};
