import { parseLines, stringAt } from '../../formats/jitdump.ts';
import type { Address, Time } from '../../model/address.ts';
import type { CodeBody, Located, ProcessContext, Runtime, RuntimeFacts } from '../../model/code.ts';
import { generatedIdentity } from '../generated-identity.ts';
import { AnnouncedCode } from '../shared/announced-code.ts';
import { dumpPathOf } from '../shared/dump-file.ts';
import type { JitUnit } from '../shared/jit-unit.ts';
import { lineRanges, scopeAt } from '../shared/line-ranges.ts';

const GENERATED_CODE = /^(\/\/anon|\[(anon|heap)|\/memfd:|\/dev\/zero|\/anon_hugepage|\/SYSV|$)/;

function bodyWithLines(unit: JitUnit, bytes: Uint8Array): CodeBody {
  const entries = unit.lines ? parseLines(unit.lines, unit.size) : [];
  const { name } = unit.identity();
  return {
    bytes,
    scopes: lineRanges(entries, unit.size, ({ file, line }) => [scopeAt(name, stringAt(file, 0) || null, line)]),
  };
}

/** Steps aside once a particular runtime is recognized in the process. */
class AnyCode extends AnnouncedCode {
  readonly #process: ProcessContext;
  #alone = true;

  constructor(process: ProcessContext) {
    super(process, { identity: generatedIdentity, body: bodyWithLines, writes: 'unknown', prompt: false });
    this.#process = process;
  }

  override refresh(now: Time): Time {
    this.#alone = this.#process.ownSources.length <= 1;
    return this.#alone ? super.refresh(now) : Number.POSITIVE_INFINITY;
  }

  override find(address: Address, time: Time): Located | null {
    return this.#alone ? super.find(address, time) : null;
  }

  override facts(): RuntimeFacts {
    return { ...super.facts(), ...(!this.#alone && { notes: [] }) };
  }
}

/** Any program that writes a jitdump or a perf map. */
export const anyRuntime: Runtime = {
  detect: (mapping, process) =>
    process.ownSources.length === 0 && (dumpPathOf(mapping) !== null || GENERATED_CODE.test(mapping.path))
      ? new AnyCode(process)
      : null,
};
