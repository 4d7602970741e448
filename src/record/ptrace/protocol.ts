import type { Time } from '../../model/address.ts';
import type { EventSink } from '../../model/events.ts';
import type { Exit } from '../types.ts';

/** The cells of the shared array through which the tracer is steered. */
export const CONTROL = { sampling: 0, stop: 1 } as const;

export interface TracerSetup {
  pid: number;
  frequency: number;
  control: Int32Array;
}

type Reported = 'sample' | 'mapping' | 'fork' | 'name' | 'exit' | 'lost';

/** A call of the sink, to be made on the thread that has it. */
export type SinkCall = { [Method in Reported]: [Method, ...Parameters<EventSink[Method]>] }[Reported];

export type TracerMessage =
  | { kind: 'tracing' }
  | { kind: 'refused'; code: string }
  | { kind: 'calls'; calls: SinkCall[]; until: Time }
  | { kind: 'exited'; exit: Exit };
