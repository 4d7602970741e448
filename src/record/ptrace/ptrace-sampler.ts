import { Worker } from 'node:worker_threads';
import { ThreadProbe } from '../../linux/thread-probe.ts';
import type { Time } from '../../model/address.ts';
import { builtFile } from '../../model/built-file.ts';
import { HotasmError } from '../../model/errors.ts';
import type { EventSink } from '../../model/events.ts';
import { holdGrandchild } from '../held-child.ts';
import type { PerfRefused } from '../perf/refusal.ts';
import type { SampledEvent, Sampler } from '../sampler.ts';
import type { Exit, Launch, Target } from '../types.ts';
import { CONTROL, type TracerMessage, type TracerSetup } from './protocol.ts';
import { explainPtraceRefusal } from './refusal.ts';

/** A stop costs tens of microseconds, so beyond this the program would do little else. */
const MAX_FREQUENCY = 10_000;

/** Samples by stopping running threads for a moment. It works where perf events are refused. */
export class PtraceSampler implements Sampler {
  readonly kind = 'ptrace';
  readonly events: readonly SampledEvent[];
  readonly kernelSampled = false;
  readonly notes: string[] = [];
  readonly #sink: EventSink;
  readonly #perfRefusal: PerfRefused | null;
  readonly #control = new Int32Array(new SharedArrayBuffer(8));
  #ended: Promise<void> = Promise.resolve();
  #failure: unknown = null;
  #until: Time = 0;

  /** `perfRefusal` is why it was chosen, unless the user chose it. */
  constructor(sink: EventSink, eventNames: readonly string[], frequency: number, perfRefusal: PerfRefused | null) {
    this.#sink = sink;
    this.#perfRefusal = perfRefusal;
    this.events = [{ name: 'cpu-clock', frequency: Math.min(frequency, MAX_FREQUENCY) }];
    const other = eventNames.find((name) => !/^(cpu|task)-clock(:u)?$/.test(name));
    if (other) this.#refuse(`The ptrace sampler has only cpu-clock, not ${other}. Leave --event out.`);
    const probe = new ThreadProbe(process.pid, process.pid);
    const accounted = probe.schedule();
    probe.close();
    if (!accounted)
      this.#refuse('The ptrace sampler needs /proc/<pid>/schedstat. Use a kernel with CONFIG_SCHED_INFO.');
    if (frequency > MAX_FREQUENCY) this.notes.push(`Sampled at ${MAX_FREQUENCY} Hz, the most that ptrace allows.`);
    if (perfRefusal) {
      const { reason, remedy } = perfRefusal;
      this.notes.push(`Sampled with ptrace, because ${reason}. Perf events disturb the program less. ${remedy}`);
    }
  }

  async launch(launch: Launch, sampling: boolean): Promise<Target> {
    const child = await holdGrandchild(launch);
    let exit: Exit | undefined;
    try {
      await this.#startTracer(child.pid, true, sampling, (reported) => {
        exit = reported;
      });
    } catch (error) {
      child.abandon();
      await child.exited;
      throw error;
    }
    child.release();
    // The shell in between turns a signal into an exit code; the tracer, which hears of the end first, does not.
    const exited = child.exited.then(async (shellExit) => {
      await this.#stopTracer();
      return exit ?? shellExit;
    });
    return { ...child, exited };
  }

  attach(pid: number, sampling: boolean): Promise<void> {
    return this.#startTracer(pid, false, sampling, () => {});
  }

  setSampling(on: boolean): void {
    Atomics.store(this.#control, CONTROL.sampling, Number(on));
  }

  drain(): Time {
    return this.#until;
  }

  async close(): Promise<void> {
    await this.#stopTracer();
    if (this.#failure) throw this.#failure;
  }

  #stopTracer(): Promise<void> {
    Atomics.store(this.#control, CONTROL.stop, 1);
    return this.#ended;
  }

  #refusal(message: string): HotasmError {
    return new HotasmError('failure', this.#perfRefusal ? `${this.#perfRefusal.message}\n${message}` : message);
  }

  #refuse(message: string): never {
    throw this.#refusal(message);
  }

  #startTracer(pid: number, launched: boolean, sampling: boolean, onExit: (exit: Exit) => void): Promise<void> {
    this.setSampling(sampling);
    const setup: TracerSetup = { pid, frequency: this.events[0]!.frequency, control: this.#control };
    const worker = new Worker(builtFile('tracer.js'), { workerData: setup, execArgv: [] });
    this.#ended = new Promise((resolve) => worker.once('exit', () => resolve()));
    return new Promise((resolve, reject) => {
      worker.once('error', (error) => {
        this.#failure = error;
        reject(error);
      });
      worker.on('message', (message: TracerMessage) => {
        if (message.kind === 'tracing') resolve();
        else if (message.kind === 'exited') onExit(message.exit);
        else if (message.kind === 'refused') {
          reject(this.#refusal(`ptrace is refused: ${explainPtraceRefusal(pid, launched, message.code)}`));
        } else {
          for (const [method, ...values] of message.calls) Reflect.apply(this.#sink[method], this.#sink, values);
          this.#until = message.until;
        }
      });
    });
  }
}
