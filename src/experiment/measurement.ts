import type { Begin, IterationResult, Message } from '../harnesses/messages.ts';
import { now, type Time } from '../model/address.ts';
import type { Usage } from '../record/counters.ts';
import type { Recording } from '../record/types.ts';

/** What a measurement acts on. */
export interface Instruments {
  /** Null to take no samples. */
  recording: Pick<Recording, 'setSampling' | 'keep' | 'decide'> | null;
  startCounting(pid: number, tids: readonly number[]): () => Usage | null;
}

/** A measured iteration that ran to its end. */
export interface Iteration extends IterationResult {
  pid: number;
  threads: number[];
  sampled: boolean;
  /** From its start to its end, whatever the harness counted of that. */
  wallNs: number;
  usage: Usage | null;
}

interface Span {
  begin: Begin;
  sampled: boolean;
  start: Time;
  end: Time;
  usage: Usage | null;
}

/** The label of the windows that are kept. */
export const MEASURED = 0;

/**
 * Follows the messages of one case. Its first process is sampled in every other measured iteration, so that drift
 * reaches the time and the samples alike. Further forks are only timed: each has its own code, which must not be mixed.
 */
export class Measurement {
  readonly overheads: number[] = [];
  readonly notes = new Set<string>();
  allocatedBytesPerOp: number | null = null;
  failure: string | null = null;
  /** The threads that ran the benchmark while it was sampled; none where the probe cannot tell. */
  readonly sampledThreads = new Set<number>();
  readonly #instruments: Instruments;
  readonly #spans: Span[] = [];
  readonly #results: IterationResult[] = [];
  #current: { span: Span; stopCounting(): Usage | null } | null = null;
  #kept = 0;

  constructor(instruments: Instruments) {
    this.#instruments = instruments;
  }

  receive(message: Message): void {
    if (message.type === 'begin') this.#begin(message);
    else if (message.type === 'end') this.#end(message.start, message.end);
    else if (message.type === 'result') this.#results.push(message);
    else if (message.type === 'overhead') this.overheads.push(message.nsPerOp);
    else if (message.type === 'allocated') this.allocatedBytesPerOp = message.bytesPerOp;
    else if (message.type === 'note') this.notes.add(message.text);
    else if (message.type === 'failure') this.failure ??= message.text;
  }

  /** Keeps what samples are left. Those of an unfinished iteration count only if nothing went wrong in it. */
  finish(interruptedAt: Time | null): void {
    if (this.#current && interruptedAt !== null) this.#end(this.#current.span.start, interruptedAt);
    this.#current?.stopCounting();
    this.#current = null;
    this.#keepEnded();
  }

  get iterations(): Iteration[] {
    return this.#spans.slice(0, this.#results.length).map(({ begin, sampled, start, end, usage }, index) => {
      const result = this.#results[index]!;
      const wallNs = end - Math.max(start, result.start ?? start);
      // Counters that began well before the measurement would include its set-up.
      const exact = wallNs > 0.95 * (end - start);
      return { ...result, pid: begin.pid, threads: begin.threads, sampled, wallNs, usage: exact ? usage : null };
    });
  }

  #begin(begin: Begin): void {
    const { recording, startCounting } = this.#instruments;
    this.finish(null);
    const inFirstProcess = begin.pid === (this.#spans[0]?.begin ?? begin).pid;
    const sampled = recording !== null && inFirstProcess && (begin.single || this.#spans.length % 2 === 1);
    if (sampled) {
      recording.setSampling(true);
      for (const tid of begin.threads) this.sampledThreads.add(tid);
    }
    const stopCounting = begin.threads.length > 0 ? startCounting(begin.pid, begin.threads) : (): null => null;
    this.#current = { span: { begin, sampled, start: now(), end: 0, usage: null }, stopCounting };
  }

  #end(start: Time, end: Time): void {
    if (!this.#current) return;
    const { span, stopCounting } = this.#current;
    this.#current = null;
    this.#spans.push({ ...span, start, end, usage: stopCounting() });
    if (span.sampled) this.#instruments.recording!.setSampling(false);
  }

  /** An iteration's samples wait until the next one begins, since its result may still narrow its window. */
  #keepEnded(): void {
    const { recording } = this.#instruments;
    for (; this.#kept < this.#spans.length; this.#kept++) {
      const { begin, sampled, start, end } = this.#spans[this.#kept]!;
      const from = Math.max(start, this.#results[this.#kept]?.start ?? start);
      if (sampled) recording!.keep({ pid: begin.pid, start: from, end, label: MEASURED });
      recording?.decide(end);
    }
  }
}
