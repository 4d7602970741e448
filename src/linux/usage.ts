import { libc } from './libc.ts';
import { readProc } from './processes.ts';

/** Totals since the thread began. `cpuNs` is exact only while it is off the CPU. */
export interface ThreadUsage {
  cpuNs: number;
  /** Ready to run, but without a CPU. */
  queuedNs: number;
  userTicks: number;
  kernelTicks: number;
  contextSwitches: number;
  pageFaults: number;
}

const clockGettime = libc.func('int clock_gettime(int clock, void *time)');
const CPUCLOCK_SCHED = 2;

/** The CPU time of all threads that a process has had, or null when it is gone. */
export function processCpuNs(pid: number): number | null {
  const time = new BigInt64Array(2);
  // The clock's id is what clock_getcpuclockid would give.
  return clockGettime((~pid << 3) | CPUCLOCK_SCHED, time) === 0 ? Number(time[0]! * 1_000_000_000n + time[1]!) : null;
}

/** Null when the thread is gone, or the kernel keeps no scheduler statistics. */
export function threadUsage(pid: number, tid: number): ThreadUsage | null {
  const [schedule = '', stat = '', status = ''] = ['schedstat', 'stat', 'status'].map((file) =>
    readProc(`${pid}/task/${tid}/${file}`),
  );
  const [cpuNs, queuedNs = 0] = schedule.split(' ').map(Number);
  if (!cpuNs || !stat || !status) return null;
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [minorFaults, , majorFaults, , userTicks, kernelTicks] = fields.slice(7, 13).map(Number);
  const switches = [...status.matchAll(/voluntary_ctxt_switches:\s+(\d+)/g)].map(([, count]) => Number(count));
  return {
    cpuNs,
    queuedNs,
    userTicks: userTicks!,
    kernelTicks: kernelTicks!,
    contextSwitches: switches[0]! + switches[1]!,
    pageFaults: minorFaults! + majorFaults!,
  };
}
