import type { EventSink } from '../model/events.ts';
import { PerfSampler } from './perf/perf-sampler.ts';
import { PerfRefused } from './perf/refusal.ts';
import type { Sampler } from './sampler.ts';
import type { SamplingOptions } from './types.ts';

/** Just off a round number, so that the samples do not keep step with a program's own timers. */
const DEFAULT_FREQUENCY = { perf: 4999, ptrace: 999 };

/** Perf events where they are allowed, and ptrace otherwise. */
export async function chooseSampler(sink: EventSink, options: SamplingOptions): Promise<Sampler> {
  const { sampler = 'auto', frequency } = options;
  const events = [...new Set(options.events)];
  let refusal: PerfRefused | null = null;
  if (sampler !== 'ptrace') {
    try {
      return new PerfSampler(sink, events, frequency ?? DEFAULT_FREQUENCY.perf);
    } catch (error) {
      if (sampler === 'perf' || !(error instanceof PerfRefused)) throw error;
      refusal = error;
    }
  }
  const { PtraceSampler } = await import('./ptrace/ptrace-sampler.ts');
  return new PtraceSampler(sink, events, frequency ?? DEFAULT_FREQUENCY.ptrace, refusal);
}
