import { dirname } from 'node:path';
import type { Time } from '../../model/address.ts';
import type { ProcessContext, Runtime, RuntimeFacts } from '../../model/code.ts';
import type { Mapping } from '../../model/events.ts';
import type { ThreadRole } from '../../model/profile.ts';
import { AnnouncedCode } from '../shared/announced-code.ts';
import { dumpPathOf } from '../shared/dump-file.ts';
import { nodeEnvironment } from './launch.ts';
import { Leftovers, logsIn } from './leftovers.ts';
import { v8Identity } from './names.ts';

const NODE = /\/(node(js)?-?[\d.]*|libnode\.so[\d.]*)( \(deleted\))?$/;
/** Each thread announces the builtins again, and may have its own copy of them. */
const BUILTIN = /^(Builtin|BytecodeHandler):/;

class V8Code extends AnnouncedCode {
  readonly #process: ProcessContext;
  readonly #leftovers: Leftovers | null;

  constructor(process: ProcessContext) {
    super(process, {
      identity: v8Identity,
      writes: 'stdio',
      prompt: true,
      isCopied: (symbol) => BUILTIN.test(symbol),
    });
    this.#process = process;
    this.#leftovers = process.launched ? new Leftovers(process.pid, this) : null;
  }

  override refresh(now: Time): Time {
    const namedUntil = super.refresh(now);
    this.#leftovers?.removeSome(now);
    return namedUntil;
  }

  threadRole(name: string): ThreadRole | null {
    return /^(V8Worker|V8 DefaultWorke)/.test(name) ? 'runtime' : null;
  }

  override facts(): RuntimeFacts {
    return { runtime: 'Node', scopesExact: null, notes: [...super.facts().notes, ...this.#advice()] };
  }

  override close(): void {
    super.close();
    this.#leftovers?.removeAll();
  }

  #advice(): string[] {
    if (this.dumps.size > 0) return [];
    const lack = this.silent ? 'names' : 'source lines';
    const remedy = this.#process.launched
      ? 'Run it in a folder that it can write to, and let it keep the NODE_OPTIONS that it inherits.'
      : 'Start it with `node --perf-prof`, in a folder that it can write to.';
    return [`A Node process wrote no jitdump, so its JavaScript has no ${lack}. ${remedy}`];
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
