import { executableMappings, threadName, threadsOf } from '../linux/processes.ts';
import type { Time } from '../model/address.ts';
import type { EventSink } from '../model/events.ts';

/** Reports the threads and mappings that a running process has now. */
export function describeProcess(pid: number, time: Time, sink: EventSink): void {
  for (const tid of threadsOf(pid)) sink.name(pid, tid, time, threadName(pid, tid), false);
  for (const mapping of executableMappings(pid)) sink.mapping(pid, time, mapping);
}
