import { closeSync } from 'node:fs';
import { RecordDecoder } from '../../formats/perf/record-decoder.ts';
import { codeOnCpu, onlineCpus } from '../../linux/cpus.ts';
import { SystemError } from '../../linux/libc.ts';
import {
  type EventAttributes,
  enableEvent,
  eventId,
  openEvent,
  readEvent,
  redirectEvent,
} from '../../linux/perf-event.ts';
import type { PerfRing } from '../../linux/perf-ring.ts';
import { processTree, threadsOf } from '../../linux/processes.ts';
import { now, type Time, viewOf } from '../../model/address.ts';
import { HotasmError } from '../../model/errors.ts';
import type { EventSink } from '../../model/events.ts';
import { describeProcess } from '../describe-process.ts';
import { holdChild } from '../held-child.ts';
import type { SampledEvent, Sampler } from '../sampler.ts';
import type { Launch, Target } from '../types.ts';
import { type EventPlan, planEvents, SAMPLE_TYPE } from './event-plan.ts';
import { mapRings } from './rings.ts';

const TRACKER = -1;

/**
 * Samples with `perf_event_open`. Inherited events cannot share a ring across CPUs, so each CPU has its own copy of
 * each event, and one ring for them all.
 */
export class PerfSampler implements Sampler {
  readonly kind = 'perf';
  readonly events: readonly SampledEvent[];
  readonly kernelSampled: boolean;
  readonly notes: string[];
  readonly #plan: EventPlan;
  readonly #sink: EventSink;
  readonly #decoder: RecordDecoder;
  readonly #cpus = onlineCpus();
  readonly #opened: { fd: number; event: number }[] = [];
  #ringFds: number[] = [];
  #rings: PerfRing[] = [];
  #buffer = new Uint8Array(0);
  #root = 0;
  #lostRecently = false;

  /** Throws PerfRefused where the system call cannot be used. */
  constructor(sink: EventSink, eventNames: readonly string[], frequency: number) {
    this.#plan = planEvents(eventNames, frequency);
    this.events = this.#plan.events.map(({ name, frequency }) => ({ name, frequency }));
    this.kernelSampled = this.#plan.kernelSampled;
    this.notes = this.#plan.notes;
    this.#sink = sink;
    this.#decoder = new RecordDecoder({
      sample: sink.sample.bind(sink),
      mapping: sink.mapping.bind(sink),
      fork: sink.fork.bind(sink),
      name: sink.name.bind(sink),
      exit: sink.exit.bind(sink),
      throttled: sink.throttled.bind(sink),
      lost: (event, count) => {
        this.#lostRecently = true;
        // Where the kernel counts losses for each event, `close` reports those, which include the very last ones.
        if (!this.#plan.tracker.readFormat) sink.lost(event, count);
      },
    });
  }

  async launch(launch: Launch, sampling: boolean): Promise<Target> {
    const child = await holdChild(launch);
    this.#root = child.pid;
    try {
      this.#follow(child.pid, (event) => ({ enableOnExec: event === TRACKER || sampling }));
    } catch (error) {
      child.abandon();
      await child.exited;
      throw explained(error);
    }
    child.release();
    return child;
  }

  async attach(pid: number, sampling: boolean): Promise<void> {
    this.#root = pid;
    // One listing only: a thread that starts later inherits its events, and opening more would count it twice.
    for (const tid of threadsOf(pid)) {
      try {
        this.#follow(tid, () => ({}));
      } catch (error) {
        if (!(error instanceof SystemError && error.code === 'ESRCH')) throw explained(error);
      }
    }
    const time = now();
    for (const { fd, event } of this.#opened) if (event === TRACKER) enableEvent(fd, true);
    describeProcess(pid, time, this.#sink);
    this.setSampling(sampling);
  }

  setSampling(on: boolean): void {
    for (const { fd, event } of this.#opened) if (event !== TRACKER) enableEvent(fd, on);
  }

  drain(): Time {
    // A record that is written to an already emptied ring is later than this.
    const time = now();
    const view = viewOf(this.#buffer);
    for (const ring of this.#rings) this.#decoder.decodeAll(view, ring.take(this.#buffer));
    // Mappings may be among the lost records.
    if (this.#lostRecently) for (const pid of processTree(this.#root)) describeProcess(pid, time, this.#sink);
    this.#lostRecently = false;
    return time;
  }

  async close(): Promise<void> {
    this.setSampling(false);
    this.drain();
    let lostByTracker = 0;
    for (const { fd, event } of this.#opened.splice(0)) {
      const [, lost = 0] = readEvent(fd);
      if (event === TRACKER) lostByTracker += lost;
      else this.#sink.lost(event, lost);
      closeSync(fd);
    }
    for (const ring of this.#rings.splice(0)) ring.close();
    if (lostByTracker > 0) this.notes.push('Records of new code or threads were lost, so some code may be unresolved.');
  }

  /** Opens every event on one thread, and on the threads and processes that it will start. */
  #follow(tid: number, flagsOf: (event: number) => EventAttributes['flags']): void {
    const open = (event: number, attributes: EventAttributes): number[] =>
      this.#cpus.map((cpu) => {
        const flags = { ...attributes.flags, ...flagsOf(event) };
        const fd = openEvent({ ...attributes, ...codeOnCpu(attributes, cpu), flags }, tid, cpu);
        this.#opened.push({ fd, event });
        const format = { sampleType: SAMPLE_TYPE, readFormat: 0, sampleIdAll: true, period: 1 };
        this.#decoder.addEvent(Math.max(event, 0), format, [eventId(fd)]);
        return fd;
      });
    const redirect = (fds: number[]): void => {
      for (const [cpu, fd] of fds.entries()) redirectEvent(fd, this.#ringFds[cpu]!);
    };

    const trackers = open(TRACKER, this.#plan.tracker);
    if (this.#rings.length > 0) {
      redirect(trackers);
    } else {
      const { rings, bytes } = mapRings(trackers);
      [this.#ringFds, this.#rings, this.#buffer] = [trackers, rings, new Uint8Array(bytes)];
    }
    for (const [event, { attributes }] of this.#plan.events.entries()) redirect(open(event, attributes));
  }
}

function explained(error: unknown): unknown {
  if (!(error instanceof SystemError)) return error;
  const remedies: Record<string, string> = {
    EMFILE: 'It needs a descriptor for each event, CPU and thread: raise ulimit -n, or give fewer events.',
    EACCES: 'Only your own processes can be sampled: run hotasm as the user who owns it.',
  };
  const remedy = remedies[error.code] ?? 'Try --sampler ptrace.';
  return new HotasmError('failure', `Could not sample the process: ${error.message}. ${remedy}`);
}
