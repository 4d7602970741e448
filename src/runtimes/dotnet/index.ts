import type { ProcessContext, Runtime, RuntimeFacts } from '../../model/code.ts';
import type { ThreadRole } from '../../model/profile.ts';
import { AnnouncedCode } from '../shared/announced-code.ts';
import { removeFile } from '../shared/files.ts';
import { dotnetEnvironment, dumpIsUnwanted, removeDeadEndpoints, START_ADVICE } from './launch.ts';
import { dotnetIdentity } from './names.ts';

/** A single-file app has no libcoreclr, but maps its code twice as every other does. */
const RUNTIME_MAPPING = /\/libcoreclr\.so( \(deleted\))?$|^\/memfd:doublemapper/;
const VERSION = /\/Microsoft\.NETCore\.App\/(\d[^/]*)\/libcoreclr\.so/;

const THREAD_ROLES: [RegExp, ThreadRole][] = [
  [/^\.NET (BGC|Server GC|Server BGC)/, 'gc'],
  [/^\.NET Tiered/, 'compiler'],
  [/^\.NET (Finalizer|EventPipe|DebugPipe|Debugger|SynchManag|SigHandler|TP Gate)/, 'runtime'],
];

class DotnetCode extends AnnouncedCode {
  readonly #process: ProcessContext;

  constructor(process: ProcessContext) {
    super(process, { identity: dotnetIdentity, writes: 'at once', prompt: true });
    this.#process = process;
  }

  threadRole(name: string): ThreadRole | null {
    return THREAD_ROLES.find(([pattern]) => pattern.test(name))?.[1] ?? null;
  }

  override facts(): RuntimeFacts {
    const version = this.#process.mappings.map(({ path }) => VERSION.exec(path)?.[1]).find(Boolean);
    const notes = [...super.facts().notes, ...this.#advice()];
    return { runtime: version ? `.NET ${version}` : '.NET', scopesExact: null, notes };
  }

  override close(): void {
    super.close();
    if (!this.#process.launched) return;
    if (dumpIsUnwanted()) for (const path of this.dumps.keys()) removeFile(path);
    removeDeadEndpoints(this.#process.pid);
  }

  #advice(): string[] {
    if (this.dumps.size > 0) return [];
    const lack = this.silent ? 'managed' : 'ReadyToRun';
    return [
      `A .NET process wrote no jitdump, so its ${lack} code has no names. Start it with ${START_ADVICE} in its environment.`,
    ];
  }
}

export const dotnet: Runtime = {
  environment: dotnetEnvironment,
  detect: (mapping, process) => (RUNTIME_MAPPING.test(mapping.path) ? new DotnetCode(process) : null),
};
