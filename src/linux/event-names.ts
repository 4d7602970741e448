import { HotasmError } from '../model/errors.ts';
import {
  CACHE_ACCESSES,
  CACHES,
  DUMMY_CONFIG,
  HARDWARE,
  SOFTWARE,
  TYPE_CACHE,
  TYPE_HARDWARE,
  TYPE_RAW,
  TYPE_SOFTWARE,
} from '../model/perf-events.ts';

export interface EventCode {
  type: number;
  config: bigint;
}

/** An event with perf's modifiers: `cycles:upp`. */
export interface NamedEvent extends EventCode {
  /** Without the modifiers. */
  name: string;
  /** Null where the name does not choose. */
  only: 'user' | 'kernel' | null;
  precise: number | null;
}

const ALIASES = new Map([
  ['cpu-cycles', 'cycles'],
  ['branch-instructions', 'branches'],
  ['faults', 'page-faults'],
  ['cs', 'context-switches'],
]);

export const DUMMY_EVENT: EventCode = { type: TYPE_SOFTWARE, config: BigInt(DUMMY_CONFIG) };

function codeOf(name: string): EventCode | null {
  if (HARDWARE.includes(name)) return { type: TYPE_HARDWARE, config: BigInt(HARDWARE.indexOf(name)) };
  if (SOFTWARE.includes(name)) return { type: TYPE_SOFTWARE, config: BigInt(SOFTWARE.indexOf(name)) };
  if (/^r[\da-f]{1,16}$/i.test(name)) return { type: TYPE_RAW, config: BigInt(`0x${name.slice(1)}`) };
  const [, cache = '', access = '', ending] = /^(.+)-(load|store|prefetch)(e?s|-misses)$/.exec(name) ?? [];
  if (!CACHES.includes(cache)) return null;
  const config = CACHES.indexOf(cache) | (CACHE_ACCESSES.indexOf(access) << 8) | (Number(ending === '-misses') << 16);
  return { type: TYPE_CACHE, config: BigInt(config) };
}

/** Reads an event name as perf spells it. */
export function parseEventName(text: string): NamedEvent {
  const [, spelled = '', modifiers = ''] = /^([^:]+)(?::([ukp]+))?$/.exec(text) ?? [];
  const name = ALIASES.get(spelled) ?? spelled;
  const code = codeOf(name);
  if (!code) {
    throw new HotasmError(
      'input',
      `There is no event named "${text}". Choose from ${[...SOFTWARE, ...HARDWARE].join(', ')}; ` +
        'or a cache event such as L1-dcache-load-misses; or a raw one such as r01c2.',
    );
  }
  const [user, kernel] = [modifiers.includes('u'), modifiers.includes('k')];
  const precise = Math.min(3, modifiers.split('p').length - 1);
  return { ...code, name, only: user === kernel ? null : user ? 'user' : 'kernel', precise: precise || null };
}
