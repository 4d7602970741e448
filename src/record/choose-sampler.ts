import type { EventSink } from '../model/events.ts';
import { PerfSampler } from './perf/perf-sampler.ts';
import { PerfRefused } from './perf/refusal.ts';
import type { Sampler } from './sampler.ts';
import type { SamplingOptions, Target } from './types.ts';

/** Just off a round number, so that the samples do not keep step with a program's own timers. */
const DEFAULT_FREQUENCY = { perf: 4999, ptrace: 999 };

export interface Sampling {
  sampler: Sampler;
  target: Target;
}

/** Starts the target under perf events where they are allowed, and under ptrace otherwise. */
export async function startSampling(
  sink: EventSink,
  options: SamplingOptions,
  startTarget: (sampler: Sampler) => Promise<Target>,
): Promise<Sampling> {
  const { sampler: kind = 'auto', frequency } = options;
  const events = [...new Set(options.events)];
  const start = async (sampler: Sampler): Promise<Sampling> => {
    try {
      return { sampler, target: await startTarget(sampler) };
    } catch (error) {
      await sampler.close();
      throw error;
    }
  };
  let refusal: PerfRefused | null = null;
  if (kind !== 'ptrace') {
    try {
      return await start(new PerfSampler(sink, events, frequency ?? DEFAULT_FREQUENCY.perf));
    } catch (error) {
      if (kind === 'perf' || !(error instanceof PerfRefused)) throw error;
      refusal = error;
    }
  }
  const { PtraceSampler } = await import('./ptrace/ptrace-sampler.ts');
  return start(new PtraceSampler(sink, events, frequency ?? DEFAULT_FREQUENCY.ptrace, refusal));
}
