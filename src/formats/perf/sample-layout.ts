/** The bits of `sample_type` that matter up to a sample's branch stack. */
export const SAMPLE = {
  ip: 1 << 0,
  tid: 1 << 1,
  time: 1 << 2,
  address: 1 << 3,
  read: 1 << 4,
  callchain: 1 << 5,
  id: 1 << 6,
  cpu: 1 << 7,
  period: 1 << 8,
  streamId: 1 << 9,
  raw: 1 << 10,
  branchStack: 1 << 11,
  identifier: 1 << 16,
} as const;

export const RECORD_HEADER_BYTES = 8;

/** What the decoder needs to know of one `perf_event_attr`. */
export interface RecordFormat {
  sampleType: number;
  readFormat: number;
  sampleIdAll: boolean;
  /** The period of samples that carry none. */
  period: number;
  /** Threads that the sampled one starts get counters of their own. */
  inherit?: boolean;
  branchSampleType?: number;
}

/** Where an event's fields lie, in bytes; -1 for a field that it lacks. */
export interface SampleLayout {
  /** The index under which its samples go to the sink. */
  event: number;
  format: RecordFormat;
  /** From the start of a sample record. */
  id: number;
  ip: number;
  tid: number;
  time: number;
  period: number;
  /** Where the parts of varying length begin: the counter values, then the call chain. */
  fixedEnd: number;
  /** Back from the end of any other record. */
  trailerBytes: number;
  trailerTime: number;
  trailerId: number;
}

function offsetsOf(
  sampleType: number,
  order: readonly number[],
  start: number,
): { at(bit: number): number; end: number } {
  const present = order.filter((bit) => sampleType & bit);
  return {
    at: (bit) => (present.includes(bit) ? start + 8 * present.indexOf(bit) : -1),
    end: start + 8 * present.length,
  };
}

export function layoutOf(event: number, format: RecordFormat): SampleLayout {
  const { identifier, ip, tid, time, address, id, streamId, cpu, period } = SAMPLE;
  const sampleOrder = [identifier, ip, tid, time, address, id, streamId, cpu, period];
  const sample = offsetsOf(format.sampleType, sampleOrder, RECORD_HEADER_BYTES);
  const trailer = offsetsOf(format.sampleIdAll ? format.sampleType : 0, [tid, time, id, streamId, cpu, identifier], 0);
  const fromEnd = (bit: number): number => (trailer.at(bit) < 0 ? -1 : trailer.end - trailer.at(bit));
  const idField = format.sampleType & identifier ? identifier : id;
  return {
    event,
    format,
    id: sample.at(idField),
    ip: sample.at(ip),
    tid: sample.at(tid),
    time: sample.at(time),
    period: sample.at(period),
    fixedEnd: sample.end,
    trailerBytes: trailer.end,
    trailerTime: fromEnd(time),
    trailerId: fromEnd(idField),
  };
}
