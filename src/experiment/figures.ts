import jStat from 'jstat';
import type { Benchmark } from '../model/benchmark.ts';
import type { Iteration, Measurement } from './measurement.ts';

export type Figures = Omit<Benchmark, 'harness' | 'method' | 'parameters'>;

export interface Conditions {
  dropsOutliers: boolean;
  /** False when samples miss the time in the kernel. */
  kernelSampled: boolean;
}

type Costs = Pick<Figures, 'offCpuNsPerOp' | 'unsampledKernelNsPerOp' | 'otherThreadsNsPerOp' | 'counters'>;

const NO_COSTS: Costs = { offCpuNsPerOp: null, unsampledKernelNsPerOp: null, otherThreadsNsPerOp: null, counters: {} };

/** A few turns of an empty loop. */
const TINY_NS = 3;
const CROWDED = 0.1;

function total<T>(items: readonly T[], value: (item: T) => number): number {
  return jStat.sum(items.map(value));
}

/** Half of the 95% interval of the mean. */
function marginOf(values: readonly number[]): number | null {
  if (values.length < 2) return null;
  return (jStat.studentt.inv(0.975, values.length - 1) * jStat.stdev(values, true)) / Math.sqrt(values.length);
}

/** Leaves out what lies above Tukey's upper fence, as BenchmarkDotNet does. */
function withoutOutliers<T>(items: readonly T[], value: (item: T) => number): T[] {
  const [lower, upper] = jStat.quantiles(items.map(value), [0.25, 0.75], 1, 1);
  return items.filter((item) => items.length < 4 || value(item) <= upper! + 1.5 * (upper! - lower!));
}

function threadTimeOf({ wallNs, threads }: Iteration): number {
  return wallNs * Math.max(1, threads.length);
}

function costsOf(iterations: readonly Iteration[], rawNsPerOp: number, kernelSampled: boolean): Costs {
  const counted = iterations.flatMap(({ usage, ...iteration }) => (usage ? [{ ...iteration, usage }] : []));
  if (counted.length === 0) return NO_COSTS;
  const operations = total(counted, (iteration) => iteration.operations);
  const onCpu = Math.min(1, total(counted, ({ usage }) => usage.cpuNs) / total(counted, threadTimeOf));
  const kernelTicks = total(counted, ({ usage }) => usage.kernelTicks);
  const inKernel = kernelTicks / Math.max(1, kernelTicks + total(counted, ({ usage }) => usage.userTicks));
  const counters: Record<string, number> = {};
  for (const name of Object.keys(counted[0]!.usage.counters)) {
    // Waiting for hotasm between iterations is one context switch that is not the benchmark's.
    const ours = name === 'context-switches' ? 1 : 0;
    const count = total(counted, ({ usage }) => Math.max(0, (usage.counters[name] ?? Number.NaN) - ours));
    if (!Number.isNaN(count)) counters[name] = count / operations;
  }
  return {
    offCpuNsPerOp: rawNsPerOp * (1 - onCpu),
    unsampledKernelNsPerOp: kernelSampled ? null : rawNsPerOp * onCpu * inKernel,
    otherThreadsNsPerOp: total(counted, ({ usage }) => usage.otherCpuNs) / operations,
    counters,
  };
}

function scoreOf(iterations: readonly Iteration[]): Figures['score'] {
  const scores = iterations.flatMap(({ score }) => score ?? []);
  const values = scores.map(({ value }) => value);
  return scores[0] ? { ...scores[0], value: jStat.mean(values), error: marginOf(values) } : null;
}

function meanTime(iterations: readonly Iteration[]): number {
  return jStat.mean(iterations.map(({ nsPerOp }) => nsPerOp));
}

function nanoseconds(value: number): string {
  return `${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ns`;
}

function overheadNotes(overhead: number, rawNsPerOp: number, { offCpuNsPerOp }: Costs): string[] {
  const remedy = 'Give each call more work.';
  const onCpu = rawNsPerOp - (offCpuNsPerOp ?? 0);
  if (overhead > 0.4 * onCpu) {
    return [
      `The harness's loop around an empty method takes ${nanoseconds(overhead)}, against ${nanoseconds(rawNsPerOp)} ` +
        `with the benchmark, so the difference says little. ${remedy}`,
    ];
  }
  if (overhead > 0 || onCpu > TINY_NS) return [];
  return [`The time includes the harness's loop, which is not subtracted and counts for much at this size. ${remedy}`];
}

function crowdingNotes(iterations: readonly Iteration[]): string[] {
  // The counter also has the wait to wake up before the iteration.
  const waitOf = (iteration: Iteration): number =>
    iteration.usage ? Math.min(iteration.usage.queuedNs, threadTimeOf(iteration) - iteration.usage.cpuNs) : 0;
  const queued = total(iterations, waitOf) / total(iterations, threadTimeOf);
  if (!(queued > CROWDED)) return [];
  return [
    `The benchmark waited for a free CPU for ${Math.round(100 * queued)}% of its time. ` +
      'Stop other work on this machine, or use fewer threads.',
  ];
}

/** A case's figures, from the iterations that were not sampled if there are any, and what a reader should know of them. */
export function figuresOf(measurement: Measurement, conditions: Conditions): { figures: Figures; notes: string[] } {
  const { iterations, overheads, allocatedBytesPerOp } = measurement;
  const notes = [...measurement.notes];
  const unsampled = iterations.filter(({ sampled }) => !sampled);
  const timed = (unsampled.length > 0 ? unsampled : iterations).filter(({ operations }) => operations > 0);
  if (timed.length === 0) return { figures: { ...NO_COSTS, timing: null, score: null, allocatedBytesPerOp }, notes };

  const processes = new Map<number, Iteration[]>();
  for (const iteration of timed)
    if (!processes.get(iteration.pid)?.push(iteration)) processes.set(iteration.pid, [iteration]);
  const groups = [...processes.values()].map((group) =>
    conditions.dropsOutliers ? withoutOutliers(group, ({ nsPerOp }) => nsPerOp) : group,
  );
  const kept = groups.flat();
  // The samples share out the time of the process that they came from.
  const profiled = processes.has(iterations[0]!.pid) ? groups[0]! : kept;
  if (groups.length > 1) {
    const times = groups.map((group) => nanoseconds(meanTime(group))).join(', ');
    notes.push(`The time is over ${groups.length} processes (${times} per operation). The code is the first one's.`);
  }

  let rawNsPerOp = meanTime(profiled);
  const wallNsPerOp = jStat.mean(profiled.map((iteration) => threadTimeOf(iteration) / iteration.operations));
  if (wallNsPerOp > 1.1 * rawNsPerOp) {
    notes.push(
      `The harness times ${nanoseconds(rawNsPerOp)} of the ${nanoseconds(wallNsPerOp)} that pass per operation. The ` +
        'rest, such as set-up for each invocation, cannot be left out of the samples, so the functions share out all of it.',
    );
    rawNsPerOp = wallNsPerOp;
  }

  const overhead = overheads.length > 0 ? jStat.median(overheads) : 0;
  const net = meanTime(kept) - overhead;
  const spread = marginOf(kept.map(({ nsPerOp }) => nsPerOp));
  const margin = spread === null ? null : Math.hypot(spread, marginOf(withoutOutliers(overheads, Number)) ?? 0);
  const timing = {
    nsPerOp: Math.max(0, net),
    low: margin === null ? null : Math.max(0, net - margin),
    high: margin === null ? null : Math.max(0, net + margin),
    rawNsPerOp,
    includesSampling: unsampled.length === 0,
  };
  const costs = costsOf(profiled, rawNsPerOp, conditions.kernelSampled);
  notes.push(...overheadNotes(overhead, rawNsPerOp, costs), ...crowdingNotes(profiled));
  return { figures: { ...costs, timing, score: scoreOf(kept), allocatedBytesPerOp }, notes };
}
