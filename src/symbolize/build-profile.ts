import type { Decoder } from '../isa/index.ts';
import type { RuntimeFacts } from '../model/code.ts';
import type { SampledThread } from '../model/events.ts';
import { withoutHome } from '../model/home.ts';
import type { Func, Profile } from '../model/profile.ts';
import type { NativeCode } from '../runtimes/native/index.ts';
import { functionOf, type Scale, type UnitHit } from './functions.ts';
import type { PairTable } from './pair-table.ts';
import type { ProcessTable } from './process-table.ts';
import type { SampledUnit } from './sampled-unit.ts';
import { type DescribedThread, sourceShares, threadShares } from './shares.ts';
import type { SourceFiles } from './source-files.ts';
import type { StackNamer } from './stack-namer.ts';
import { stackTableOf } from './stack-table.ts';
import type { Tally } from './tally.ts';

/** What a tally's indices refer to. */
export interface Counted {
  decoder: Decoder | null;
  native: NativeCode;
  sourceFiles: SourceFiles;
  processes: ProcessTable;
  namer: StackNamer;
  /** (pid, tid) */
  threads: PairTable;
  /** By event, over the whole recording. */
  lost: number[];
  throttled: number[];
}

export interface Measured {
  isMeasured(thread: SampledThread): boolean;
  nsPerOp: number | null;
}

/** `samples` and `weight` are of the first event. */
export interface ThreadSamples extends SampledThread {
  index: number;
  samples: number;
  weight: number;
}

export function threadSamples({ threads, processes }: Counted, tally: Tally): ThreadSamples[] {
  const byIndex: ThreadSamples[] = [];
  tally.forEachHit((_, index, event, count, weight) => {
    const [pid, tid] = [threads.firsts[index]!, threads.seconds[index]!];
    byIndex[index] ??= { index, pid, tid, name: processes.threadName(pid, tid), samples: 0, weight: 0 };
    if (event !== 0) return;
    byIndex[index].samples += count;
    byIndex[index].weight += weight;
  });
  return byIndex.filter(Boolean);
}

function describeThread(thread: ThreadSamples, processes: ProcessTable, measured: Measured | null): DescribedThread {
  const sources = processes.imagesOf(thread.pid).at(-1)?.sources ?? [];
  const role = sources.map((source) => source.threadRole?.(thread.name)).find(Boolean) ?? 'application';
  return { ...thread, role, measured: measured?.isMeasured(thread) ?? null };
}

/** What the runtimes of the sampled processes say, the busiest process first. */
function runtimeFacts(threads: readonly ThreadSamples[], processes: ProcessTable): RuntimeFacts {
  const pids = new Set(threads.toSorted((a, b) => b.weight - a.weight).map((thread) => thread.pid));
  const sources = [...pids].flatMap((pid) => processes.imagesOf(pid).flatMap((image) => image.ownSources));
  const facts = sources.map((source) => source.facts());
  const exactness = facts.flatMap(({ scopesExact }) => scopesExact ?? []);
  return {
    runtime: facts.find(({ runtime }) => runtime)?.runtime ?? null,
    scopesExact: exactness.length > 0 ? exactness.every(Boolean) : null,
    notes: facts.flatMap(({ notes }) => notes),
  };
}

function hottestFirst(a: Func, b: Func): number {
  for (const [event, percent] of a.percents.entries()) {
    if (percent !== b.percents[event]) return b.percents[event]! - percent!;
  }
  return 0;
}

export function buildProfile(base: Profile, counted: Counted, tally: Tally, measured: Measured | null): Profile {
  const { namer, processes } = counted;
  const threads = threadSamples(counted, tally).map((thread) => describeThread(thread, processes, measured));
  const threadByIndex = new Map(threads.map((thread) => [thread.index, thread]));

  const samples = base.events.map(() => 0);
  const totals = base.events.map(() => 0);
  tally.forEachHit((_location, _thread, event, count, weight) => {
    samples[event]! += count;
    totals[event]! += weight;
  });
  const visitHitsOf = tally.hitsByGroup(namer.locations.firsts, namer.units.length);
  // Made anew for each use, since a large profile's would not all fit in little memory.
  const hitsOf = (unit: SampledUnit): UnitHit[] => {
    const hits: UnitHit[] = [];
    visitHitsOf(unit.index, (location, thread, event, count, weight) => {
      const offset = namer.locations.seconds[location]!;
      hits.push({ offset, thread: threadByIndex.get(thread)!, event, count, weight });
    });
    return hits;
  };

  const measuredWeight = threads.reduce((sum, thread) => sum + (thread.measured ? thread.weight : 0), 0);
  const nsPerOp = measured?.nsPerOp ?? null;
  const scale: Scale = {
    percentPerWeight: totals.map((total) => (total > 0 ? 100 / total : 0)),
    nsPerWeight: nsPerOp !== null && measuredWeight > 0 ? nsPerOp / measuredWeight : null,
  };

  const stacks = stackTableOf(namer.stacks, tally, base.events.length);
  const onStacks = new Uint8Array(namer.units.length);
  for (let node = 0; node < stacks.functions.length; node++) onStacks[stacks.functions[node]!] = 1;
  const rows = namer.units
    .filter((unit) => onStacks[unit.index])
    .map((unit) => ({ unit, hits: () => hitsOf(unit), func: functionOf(unit, hitsOf(unit), scale, counted) }))
    .sort((a, b) => hottestFirst(a.func, b.func));
  const functionOfUnit = new Int32Array(namer.units.length);
  for (const [index, { unit }] of rows.entries()) functionOfUnit[unit.index] = index;
  for (let node = 0; node < stacks.functions.length; node++)
    stacks.functions[node] = functionOfUnit[stacks.functions[node]!]!;

  const percents = new Map(rows.map(({ unit, func }) => [unit.code, func.percents[0] ?? 0]));
  let [unresolvedPercent, unnamedPercent] = [0, 0];
  for (const [code, percent] of percents) {
    if (namer.unresolved.has(code)) unresolvedPercent += percent;
    else if (!code.named) unnamedPercent += percent;
  }
  const facts = runtimeFacts(threads, processes);
  return {
    ...base,
    name: withoutHome(base.name),
    runtime: facts.runtime ?? base.runtime,
    scopesExact: facts.scopesExact,
    events: base.events.map((event, index) => ({
      ...event,
      samples: samples[index]!,
      total: totals[index]!,
      lost: counted.lost[index] ?? 0,
      throttled: counted.throttled[index] ?? 0,
    })),
    unresolvedPercent,
    unnamedPercent,
    sources: sourceShares(rows, scale),
    threads: threadShares(threads, scale),
    functions: rows.map(({ func }) => func),
    stacks,
    notes: [...new Set([...base.notes, ...facts.notes, ...counted.native.notes(percents)])].map(withoutHome),
  };
}
