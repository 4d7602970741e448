import type { EventSink } from '../model/events.ts';
import { PerfSampler } from './perf/perf-sampler.ts';
import type { Sampler } from './sampler.ts';
import type { SamplingOptions } from './types.ts';

/** A prime, so that it does not keep step with a program's own timers. */
const DEFAULT_FREQUENCY = 4999;

export async function chooseSampler(sink: EventSink, options: SamplingOptions): Promise<Sampler> {
  return new PerfSampler(sink, [...new Set(options.events)], options.frequency ?? DEFAULT_FREQUENCY);
}
