import { closeSync } from 'node:fs';
import { SAMPLE } from '../../formats/perf/sample-layout.ts';
import { codeOnCpu, onlineCpus } from '../../linux/cpus.ts';
import { DUMMY_EVENT, type NamedEvent, parseEventName } from '../../linux/event-names.ts';
import { SystemError } from '../../linux/libc.ts';
import { type EventAttributes, openEvent, READ_LOST } from '../../linux/perf-event.ts';
import { readSetting } from '../../linux/settings.ts';
import { HotasmError } from '../../model/errors.ts';
import { TYPE_SOFTWARE } from '../../model/perf-events.ts';
import type { SampledEvent } from '../sampler.ts';
import { explainRefusal, PerfRefused } from './refusal.ts';

export const SAMPLE_TYPE = SAMPLE.identifier | SAMPLE.ip | SAMPLE.tid | SAMPLE.time | SAMPLE.period | SAMPLE.callchain;

/** Events that this kernel and CPU have accepted. */
export interface EventPlan {
  /** Reports mappings and threads, also while sampling is off. */
  tracker: EventAttributes;
  events: (SampledEvent & { attributes: EventAttributes })[];
  kernelSampled: boolean;
  notes: string[];
}

/** Tries an event on this process, and returns the error's code, or null. */
function tryOpening(attributes: EventAttributes): string | null {
  const cpu = onlineCpus()[0]!;
  try {
    closeSync(openEvent({ ...attributes, ...codeOnCpu(attributes, cpu) }, 0, cpu));
    return null;
  } catch (error) {
    if (error instanceof SystemError) return error.code;
    throw error;
  }
}

const COMMON_FLAGS = { disabled: true, inherit: true, sampleIdAll: true, useClockId: true };
const USER_ONLY = { excludeKernel: true, excludeHypervisor: true, excludeCallchainKernel: true };

/** Older kernels lack exact loss counts (before 6.0) and build ids in mappings (before 5.12). */
function planTracker(): EventAttributes {
  const flags = { ...COMMON_FLAGS, ...USER_ONLY, mmap: true, mmap2: true, comm: true, commExec: true, task: true };
  const oldest: EventAttributes = { ...DUMMY_EVENT, rate: 1, sampleType: SAMPLE_TYPE, flags };
  const refusal = tryOpening(oldest);
  if (refusal) throw new PerfRefused(explainRefusal(refusal));
  const withBuildId = { ...oldest, flags: { ...flags, buildId: true } };
  return [{ ...withBuildId, readFormat: READ_LOST }, withBuildId].find((each) => !tryOpening(each)) ?? oldest;
}

/** The most precise form of an event that opens. */
function planEvent(event: NamedEvent, shared: Partial<EventAttributes>, kernel: boolean): EventAttributes | null {
  const flags = {
    ...COMMON_FLAGS,
    ...((!kernel || event.only === 'user') && USER_ONLY),
    excludeUser: event.only === 'kernel',
    frequency: true,
  };
  const highest = event.type === TYPE_SOFTWARE ? 0 : (event.precise ?? 3);
  for (let precise = highest; precise >= 0; precise--) {
    const attributes = { ...shared, type: event.type, config: event.config, flags, precise };
    if (!tryOpening(attributes)) return attributes;
  }
  return null;
}

function nameOf(event: NamedEvent, { precise = 0 }: EventAttributes): string {
  const modifiers = (event.only?.[0] ?? '') + 'p'.repeat(precise);
  return modifiers ? `${event.name}:${modifiers}` : event.name;
}

export function planEvents(names: readonly string[], requestedFrequency: number): EventPlan {
  const requested = names.map(parseEventName);
  const tracker = planTracker();
  const kernel = !tryOpening({ ...DUMMY_EVENT, flags: { disabled: true } });
  const frequency = Math.min(requestedFrequency, readSetting('kernel.perf_event_max_sample_rate') ?? Infinity);
  const shared = { rate: frequency, sampleType: SAMPLE_TYPE, readFormat: tracker.readFormat };

  const cycles = parseEventName('cycles');
  const fallback = (): NamedEvent => (planEvent(cycles, shared, kernel) ? cycles : parseEventName('cpu-clock'));
  const events = (requested.length > 0 ? requested : [fallback()]).map((event) => {
    const inKernelOnly = event.only === 'kernel' || ['context-switches', 'cpu-migrations'].includes(event.name);
    if (inKernelOnly && !kernel) {
      const remedy = 'which needs kernel.perf_event_paranoid at 1 or lower. Leave the event out, or lower the setting.';
      throw new HotasmError('failure', `${event.name} can be sampled only in the kernel, ${remedy}`);
    }
    const attributes = planEvent(event, shared, kernel);
    if (attributes) return { name: nameOf(event, attributes), frequency, attributes };
    throw new HotasmError(
      'failure',
      `This machine cannot sample ${event.name}; most virtual machines have no hardware counters. ` +
        'Leave --event out, or use cpu-clock.',
    );
  });

  const notes =
    frequency < requestedFrequency
      ? [`Sampled at ${frequency} Hz, not ${requestedFrequency} Hz: that is kernel.perf_event_max_sample_rate here.`]
      : [];
  return { tracker, events, kernelSampled: !events[0]!.attributes.flags.excludeKernel, notes };
}
