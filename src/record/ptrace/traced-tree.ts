import { constants } from 'node:os';
import { statusField, threadsOf } from '../../linux/processes.ts';
import { listen, PTRACE_EVENT, resume, seize, type WaitResult } from '../../linux/ptrace.ts';
import { now, type Time } from '../../model/address.ts';
import type { SinkCall } from './protocol.ts';
import { TracedProcess } from './traced-process.ts';
import { TracedThread } from './traced-thread.ts';

const { SIGTRAP } = constants.signals;
/** A thread that has slept for longer is looked at only in turn with the other sleepers. */
const ACTIVE_FOR = 100e6;
const SLEEPERS_PER_TICK = 8;

/** The traced threads and processes. */
export class TracedTree {
  readonly #threads = new Map<number, TracedThread>();
  readonly #processes = new Map<number, TracedProcess>();
  readonly #interval: Time;
  readonly #report: (call: SinkCall) => void;
  #nextSleeper = 0;

  /** `interval` is the mean time between samples. */
  constructor(interval: Time, report: (call: SinkCall) => void) {
    this.#interval = interval;
    this.#report = report;
  }

  /** Throws a SystemError if the process may not be traced. */
  seizeProcess(pid: number): void {
    const time = now();
    seize(pid);
    this.#addThread(pid, pid, time);
    this.#beginProcess(pid, time).readMappings(time);
    // A thread that is not yet seized may start another meanwhile.
    for (const tried = new Set([pid]); threadsOf(pid).some((tid) => !tried.has(tid)); ) {
      for (const tid of threadsOf(pid).filter((each) => !tried.has(each))) {
        tried.add(tid);
        try {
          seize(tid);
          this.#addThread(pid, tid, time);
        } catch {
          // It has exited, or was traced from its start and will announce itself.
        }
      }
    }
  }

  forgetCpuTime(): void {
    for (const thread of this.#threads.values()) thread.forgetCpuTime();
  }

  readDueMappings(time: Time): void {
    for (const process of this.#processes.values()) process.readMappingsIfDue(time);
  }

  interruptRunningThreads(time: Time): void {
    const sleepers: TracedThread[] = [];
    for (const thread of this.#threads.values()) {
      if (time - thread.activeAt < ACTIVE_FOR) thread.interruptIfRunning(time);
      else sleepers.push(thread);
    }
    for (let left = Math.min(SLEEPERS_PER_TICK, sleepers.length); left > 0; left--) {
      sleepers[this.#nextSleeper++ % sleepers.length]!.interruptIfRunning(time);
    }
  }

  /** For when the threads crowd the tracer off the CPU: those that are stopped leave room for it. */
  interruptAllAwake(time: Time): void {
    for (const thread of this.#threads.values()) thread.interruptIfRunning(time, true);
  }

  /** Notes what happened to a thread, and lets it go on as it would have without a tracer. */
  handle(change: WaitResult, sampling: boolean): void {
    const { tid, signal } = change;
    if (!change.stopped) {
      this.#removeThread(tid);
      return;
    }
    const { event } = change;
    const thread = this.#threads.get(tid) ?? this.#adopt(tid);
    const process = thread && this.#processes.get(thread.pid);
    const plainStop = event === PTRACE_EVENT.stop && signal === SIGTRAP;
    if (process) {
      thread.stopped(process, sampling && plainStop);
      if (event === PTRACE_EVENT.exit && sampling) thread.reportMissedTime(this.#interval);
      if (event === PTRACE_EVENT.exit && tid === process.pid) process.readMappings(now());
      if (event === PTRACE_EVENT.exec) {
        const time = now();
        thread.look(time, true);
        thread.forgetCpuTime();
        this.#beginProcess(tid, time).readMappings(time);
      }
    }
    if (event === PTRACE_EVENT.stop && !plainStop) listen(tid);
    else resume(tid, event === PTRACE_EVENT.none ? signal : 0);
  }

  close(): void {
    for (const each of [...this.#threads.values(), ...this.#processes.values()]) each.close();
  }

  /** A new thread or child stops before its first instruction, which is how it becomes known. */
  #adopt(tid: number): TracedThread | null {
    const pid = Number(statusField(tid, 'Tgid'));
    if (!pid) return null;
    const time = now();
    const parent = pid === tid ? Number(statusField(tid, 'PPid')) : pid;
    this.#report(['fork', pid, tid, parent, parent, time]);
    if (pid === tid) this.#beginProcess(pid, time);
    return this.#addThread(pid, tid, time);
  }

  #beginProcess(pid: number, time: Time): TracedProcess {
    this.#processes.get(pid)?.close();
    const process = new TracedProcess(pid, time, this.#report);
    this.#processes.set(pid, process);
    return process;
  }

  #addThread(pid: number, tid: number, time: Time): TracedThread {
    const thread = new TracedThread(pid, tid, time, this.#report);
    this.#threads.set(tid, thread);
    thread.look(time);
    return thread;
  }

  /** The exit of a process's first thread is reported after all the others'. */
  #removeThread(tid: number): void {
    const thread = this.#threads.get(tid);
    if (!thread) return;
    this.#report(['exit', thread.pid, tid, now()]);
    thread.close();
    this.#threads.delete(tid);
    this.#processes.get(tid)?.close();
    this.#processes.delete(tid);
  }
}
