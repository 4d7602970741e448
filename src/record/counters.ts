import { closeSync } from 'node:fs';
import { parseEventName } from '../linux/event-names.ts';
import { SystemError } from '../linux/libc.ts';
import { openEvent, READ_TIME_ENABLED, READ_TIME_RUNNING, readEvent } from '../linux/perf-event.ts';
import { processCpuNs, threadUsage } from '../linux/usage.ts';

/** What some threads of a process used over a span of time. */
export interface Usage {
  cpuNs: number;
  /** Ready to run, but without a CPU. */
  queuedNs: number;
  /** The scheduler's ticks that found them in user code and in the kernel. */
  userTicks: number;
  kernelTicks: number;
  /** Of all other threads of the process, including those that have ended. */
  otherCpuNs: number;
  /** By event name. */
  counters: Record<string, number>;
}

const HARDWARE_COUNTERS = ['cycles', 'instructions', 'branch-misses', 'cache-misses'];

function openCounter(name: string, tid: number, excludeKernel: boolean): number | null {
  const flags = { excludeKernel, excludeHypervisor: true };
  try {
    const { type, config } = parseEventName(name);
    return openEvent({ type, config, flags, readFormat: READ_TIME_ENABLED | READ_TIME_RUNNING }, tid, -1);
  } catch (error) {
    if (!(error instanceof SystemError)) throw error;
    return excludeKernel ? null : openCounter(name, tid, true);
  }
}

/**
 * Starts to count what these threads use. The result stops, and gives null if one of them has ended. Context switches
 * and page faults come from /proc, since perf events miss the former without privileges, and may be refused altogether.
 */
export function startCounting(
  pid: number,
  tids: readonly number[],
  events: readonly string[] = HARDWARE_COUNTERS,
): () => Usage | null {
  const opened = events.map((name) => ({ name, fds: tids.map((tid) => openCounter(name, tid, false)) }));
  const before = tids.map((tid) => threadUsage(pid, tid));
  const processBefore = processCpuNs(pid);
  return () => {
    const counters: Record<string, number> = {};
    for (const { name, fds } of opened) {
      const readings = fds.flatMap((fd) => (fd === null ? [] : [readEvent(fd)]));
      for (const fd of fds) if (fd !== null) closeSync(fd);
      // An event that had to share the hardware counted only part of the time, and one that never got it says nothing.
      if (readings.length < tids.length || readings.some(([, , running]) => !running)) continue;
      counters[name] = readings.reduce((sum, [count, enabled, running]) => sum + (count! * enabled!) / running!, 0);
    }
    const after = tids.map((tid) => threadUsage(pid, tid));
    const processAfter = processCpuNs(pid);
    if (processBefore === null || processAfter === null || [...before, ...after].includes(null)) return null;
    const used = (key: keyof NonNullable<(typeof after)[0]>): number =>
      after.reduce((sum, usage, index) => sum + usage![key] - before[index]![key], 0);
    return {
      cpuNs: used('cpuNs'),
      queuedNs: used('queuedNs'),
      userTicks: used('userTicks'),
      kernelTicks: used('kernelTicks'),
      otherCpuNs: Math.max(0, processAfter - processBefore - used('cpuNs')),
      counters: { ...counters, 'context-switches': used('contextSwitches'), 'page-faults': used('pageFaults') },
    };
  };
}
