import { interrupt, readRegisters } from '../../linux/ptrace.ts';
import { type Schedule, ThreadProbe } from '../../linux/thread-probe.ts';
import { now, type Time } from '../../model/address.ts';
import type { SinkCall } from './protocol.ts';
import type { TracedProcess } from './traced-process.ts';

/** Stopping a thread costs it a few microseconds of its own, which are no sign that it ran. */
const LEAST_CPU_TIME = 30_000;
const NOWHERE = Float64Array.of(0);

/**
 * Samples one thread. Each sample weighs the CPU time that the thread has used since its last one, so that threads
 * which wait for a CPU gain nothing by it, and those that are looked at rarely lose nothing.
 */
export class TracedThread {
  readonly tid: number;
  readonly pid: number;
  /** When it was last seen wanting a CPU. */
  activeAt: Time;
  readonly #probe: ThreadProbe;
  readonly #report: (call: SinkCall) => void;
  #name: string | null = null;
  #accounted: Schedule | null = null;
  #atInterrupt: Schedule | null = null;

  constructor(pid: number, tid: number, time: Time, report: (call: SinkCall) => void) {
    this.pid = pid;
    this.tid = tid;
    this.activeAt = time;
    this.#probe = new ThreadProbe(pid, tid);
    this.#report = report;
    this.forgetCpuTime();
  }

  /** What it has used so far belongs to no sample. */
  forgetCpuTime(): void {
    this.#accounted = this.#probe.schedule();
  }

  /** Reports its name if that is new, and returns whether it wants a CPU. */
  look(time: Time, exec = false): boolean {
    const state = this.#probe.state();
    if (state && (exec || state.name !== this.#name))
      this.#report(['name', this.pid, this.tid, time, state.name, exec]);
    this.#name = state?.name ?? this.#name;
    return state?.runnable ?? false;
  }

  /** Asks it to stop for a sample, unless it sleeps, or has not run since its last one and `evenIfWaiting` is false. */
  interruptIfRunning(time: Time, evenIfWaiting = false): void {
    if (this.#atInterrupt || !this.look(time)) return;
    this.activeAt = time;
    const schedule = this.#probe.schedule();
    const accounted = this.#accounted;
    const waited = schedule?.slices === accounted?.slices && schedule?.cpuTime === accounted?.cpuTime;
    if (!schedule || (waited && !evenIfWaiting)) return;
    this.#atInterrupt = schedule;
    interrupt(this.tid);
  }

  /** Any stop uses up the interrupt; only the plain one that it causes shows where the thread was running. */
  stopped(process: TracedProcess, sample: boolean): void {
    const atInterrupt = this.#atInterrupt;
    this.#atInterrupt = null;
    const schedule = sample && atInterrupt && this.#probe.schedule();
    const registers = schedule && readRegisters(this.tid);
    if (!registers) return;

    const cpuTime = schedule.cpuTime - (this.#accounted?.cpuTime ?? 0);
    if (cpuTime < LEAST_CPU_TIME) return;
    if (process.isInSystemCall(registers)) {
      // On a CPU, that is time in the kernel, which goes unsampled. Otherwise it was only waking up.
      if (schedule.slices === atInterrupt.slices) this.#accounted = schedule;
      return;
    }
    this.#accounted = schedule;
    const time = now();
    const frames = process.walkStack(registers, time);
    this.#report(['sample', 0, this.pid, this.tid, time, cpuTime, frames, frames.length]);
  }

  /**
   * No later sample can weigh an exiting thread's last stretch. If it ran in spells that the tracer should have caught,
   * its time goes to no known code, which keeps the other shares true.
   */
  reportMissedTime(interval: Time): void {
    const [schedule, accounted] = [this.#probe.schedule(), this.#accounted];
    if (!schedule || !accounted) return;
    const cpuTime = schedule.cpuTime - accounted.cpuTime;
    if (cpuTime < interval * Math.max(3, (schedule.slices - accounted.slices) / 2)) return;
    this.#report(['sample', 0, this.pid, this.tid, now(), cpuTime, NOWHERE, 1]);
    this.#report(['lost', 0, Math.floor(cpuTime / interval)]);
  }

  close(): void {
    this.#probe.close();
  }
}
