// `perf_event_attr`, which has grown from 64 bytes by adding fields at its end.
import { uint64At } from '../../model/address.ts';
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
} from '../../model/perf-events.ts';
import type { RecordFormat } from '../perf/sample-layout.ts';

export const SMALLEST_ATTRIBUTES = 64;

/** Bit numbers in the flags. */
const FLAG = {
  inherit: 1,
  excludeUser: 4,
  excludeKernel: 5,
  frequency: 10,
  sampleIdAll: 18,
  excludeUserChain: 22,
  useClock: 25,
};
const CLOCK_MONOTONIC = 1;

export interface FileEvent extends RecordFormat {
  name: string;
  /** Each CPU or thread that it was opened on gave it one. */
  ids: number[];
  /** It takes no samples. */
  dummy: boolean;
  /** Null where it fires after a fixed count. */
  frequency: number | null;
  inKernel: boolean;
  /** False with `--call-graph dwarf`, which copies the stack's bytes instead. */
  walksUserStack: boolean;
  monotonic: boolean;
}

/** `view` holds the attributes alone, and at least SMALLEST_ATTRIBUTES of them. */
export function parseEvent(view: DataView, ids: DataView): FileEvent {
  const word = (offset: number): number => (offset + 4 <= view.byteLength ? view.getUint32(offset, true) : 0);
  const has = (bit: number): boolean => ((word(40) >>> bit) & 1) === 1;
  const rate = uint64At(view, 16);
  const only = has(FLAG.excludeKernel) ? ':u' : has(FLAG.excludeUser) ? ':k' : '';
  return {
    name: genericName(word(0), word(8)) + only,
    ids: Array.from({ length: Math.floor(ids.byteLength / 8) }, (_, index) => uint64At(ids, 8 * index)),
    sampleType: word(24),
    readFormat: word(32),
    branchSampleType: word(72),
    sampleIdAll: has(FLAG.sampleIdAll),
    inherit: has(FLAG.inherit),
    period: has(FLAG.frequency) ? 1 : rate || 1,
    frequency: has(FLAG.frequency) ? rate : null,
    dummy: word(0) === TYPE_SOFTWARE && word(8) === DUMMY_CONFIG,
    inKernel: !has(FLAG.excludeKernel),
    walksUserStack: !has(FLAG.excludeUserChain),
    monotonic: has(FLAG.useClock) && word(92) === CLOCK_MONOTONIC,
  };
}

/** For a file that does not name its events: a very old one, or one that was cut off. */
function genericName(type: number, config: number): string {
  const [cache, access] = [CACHES[config & 0xff], CACHE_ACCESSES[(config >> 8) & 0xff]];
  if (type === TYPE_CACHE && cache && access) {
    return `${cache}-${access}${config >> 16 ? '-misses' : access === 'prefetch' ? 'es' : 's'}`;
  }
  if (type === TYPE_RAW) return `r${config.toString(16)}`;
  const listed = type === TYPE_HARDWARE ? HARDWARE[config] : type === TYPE_SOFTWARE ? SOFTWARE[config] : undefined;
  return listed ?? `event ${type}:0x${config.toString(16)}`;
}
