import { addressAt, type Time, uint64At } from '../../model/address.ts';
import type { EventSink } from '../../model/events.ts';
import { BRANCH, MAX_FRAMES, readBranchCallers, readCallChain } from './call-chain.ts';
import { CounterValues } from './counter-values.ts';
import { layoutOf, RECORD_HEADER_BYTES, type RecordFormat, SAMPLE, type SampleLayout } from './sample-layout.ts';
import { BODY_BYTES, isOfHost, RECORD, sendSideBand } from './side-band.ts';

/** Turns the kernel's perf records into calls of a sink, for a live ring and for a perf.data file alike. */
export class RecordDecoder {
  /** Records that were too short for their type, or samples of no known event. They are left out. */
  unreadable = 0;
  readonly #sink: EventSink;
  readonly #byId = new Map<number, SampleLayout>();
  readonly #frames = new Float64Array(MAX_FRAMES);
  readonly #values = new CounterValues();
  /** All events keep their id in the same place, so the first one's layout finds it. */
  #first: SampleLayout | null = null;
  #several = false;
  #latestTime: Time = 0;

  constructor(sink: EventSink) {
    this.#sink = sink;
  }

  addEvent(event: number, format: RecordFormat, ids: readonly number[]): void {
    const layout = layoutOf(event, format);
    this.#several = this.#first !== null;
    this.#first ??= layout;
    for (const id of ids) this.#byId.set(id, layout);
  }

  /** Decodes the whole records that fill the first `length` bytes. */
  decodeAll(view: DataView, length: number): void {
    for (let start = 0; start < length; ) {
      const end = start + view.getUint16(start + 6, true);
      this.decode(view, start, end);
      start = end;
    }
  }

  /** Decodes one record, and ignores the types that a profile does not need. */
  decode(view: DataView, start: number, end: number): void {
    const type = view.getUint32(start, true);
    const isSample = type === RECORD.sample;
    if (!isSample && BODY_BYTES[type] === undefined) return;
    const read = this.#first && (isSample ? this.#sample(view, start, end) : this.#sideBand(type, view, start, end));
    if (!read) this.unreadable++;
  }

  #timeAt(view: DataView, offset: number): Time {
    // Records without a time are in the order of the file.
    const time = offset >= 0 ? uint64At(view, offset) : this.#latestTime + 1;
    if (time > this.#latestTime) this.#latestTime = time;
    return time;
  }

  #layoutOfSample(view: DataView, start: number, end: number): SampleLayout | undefined {
    const { id } = this.#first!;
    if (id < 0 || !this.#several) return this.#first!;
    return start + id + 8 <= end ? this.#byId.get(uint64At(view, start + id)) : undefined;
  }

  #sample(view: DataView, start: number, end: number): boolean {
    const layout = this.#layoutOfSample(view, start, end);
    if (!layout || start + layout.fixedEnd > end) return false;
    const { format } = layout;
    const values = format.sampleType & SAMPLE.read ? this.#values : null;
    let rest = start + layout.fixedEnd;
    if (values) {
      if (rest + 8 > end) return false;
      values.locate(view, rest, format.readFormat);
      rest = values.end;
    }
    const frames = this.#frames;
    frames[0] = layout.ip < 0 ? 0 : addressAt(view, start + layout.ip);
    let depth = this.#stack(view, rest, end, format);
    if (depth === 0) return false;
    if (!isOfHost(view.getUint16(start + 4, true))) {
      frames[0] = 0;
      depth = 1;
    }

    const pid = layout.tid < 0 ? 0 : view.getInt32(start + layout.tid, true);
    const tid = layout.tid < 0 ? 0 : view.getInt32(start + layout.tid + 4, true);
    const time = this.#timeAt(view, layout.time < 0 ? -1 : start + layout.time);
    if (!values?.identified) {
      const period = layout.period < 0 ? format.period : uint64At(view, start + layout.period);
      this.#sink.sample(layout.event, pid, tid, time, period, frames, depth);
      return true;
    }
    for (let index = 0; index < values.count; index++) {
      const member = this.#byId.get(values.idOf(view, index));
      const growth = member ? values.takeGrowth(view, index, format.inherit ? tid : 0) : 0;
      if (member && growth > 0) this.#sink.sample(member.event, pid, tid, time, growth, frames, depth);
    }
    return true;
  }

  /** Returns the depth, or 0 where the record is too short. */
  #stack(view: DataView, chain: number, end: number, format: RecordFormat): number {
    if (!(format.sampleType & SAMPLE.callchain)) return chain > end ? 0 : 1;
    const chainEnd = chain + 8 > end ? Number.POSITIVE_INFINITY : chain + 8 + 8 * view.getUint32(chain, true);
    if (chainEnd > end) return 0;
    const depth = readCallChain(view, chain + 8, chainEnd, this.#frames);
    const inBranches = format.sampleType & SAMPLE.branchStack && (format.branchSampleType ?? 0) & BRANCH.callStack;
    return inBranches ? readBranchCallers(view, chainEnd, end, format, this.#frames, depth) : depth;
  }

  #sideBand(type: number, view: DataView, start: number, end: number): boolean {
    const room = end - start - RECORD_HEADER_BYTES - BODY_BYTES[type]!;
    const first = this.#first!;
    if (room < 0) return false;
    // The records that perf makes up for what was already there have an id of 0.
    const hasId = first.trailerId > 0 && room >= first.trailerId;
    const layout = (hasId && this.#byId.get(uint64At(view, end - first.trailerId))) || first;
    const hasTime = layout.trailerTime > 0 && room >= layout.trailerBytes;
    sendSideBand(
      this.#sink,
      view,
      start,
      end,
      layout.event,
      this.#timeAt(view, hasTime ? end - layout.trailerTime : -1),
    );
    return true;
  }
}
