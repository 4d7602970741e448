import { basename } from 'node:path';
import { blankIdentity } from '../model/blank.ts';
import type { CodeUnit } from '../model/code.ts';
import type { Mapping } from '../model/events.ts';

const ANONYMOUS_PATH = /^(\/\/anon|\[|\/memfd:|\/dev\/zero|\/anon_hugepage|\/SYSV|$)/;

/** Stand-ins for code that nothing names: one for each file that holds such code, and one for all other memory. */
export class UnresolvedUnits {
  readonly #byModule = new Map<string | null, CodeUnit>();
  readonly #all = new Set<CodeUnit>();

  has(unit: CodeUnit): boolean {
    return this.#all.has(unit);
  }

  unitFor(mapping: Mapping | null): CodeUnit {
    const module = mapping && !ANONYMOUS_PATH.test(mapping.path) ? mapping.path : null;
    let unit = this.#byModule.get(module);
    if (!unit) {
      const file = module && basename(module);
      const identity = { ...blankIdentity(file ? `[unresolved in ${file}]` : '[unresolved]'), module };
      unit = {
        address: 0,
        size: null,
        named: false,
        keepsFramePointer: false,
        identity: () => ({ ...identity, source: file ?? 'unresolved' }),
        body: () => null,
      };
      this.#byModule.set(module, unit);
      this.#all.add(unit);
    }
    return unit;
  }
}
