// What a perf.data says about its recording. A file keeps this in its header and in "features" after the samples; a
// pipe sends the same things as records before them. A damaged feature is passed over.
import { uint64At } from '../../model/address.ts';
import { RECORD_HEADER_BYTES } from '../perf/sample-layout.ts';
import { buildIdAt, isOfHost, textAt } from '../perf/side-band.ts';
import { type FileEvent, parseEvent, SMALLEST_ATTRIBUTES } from './attributes.ts';

export const FEATURE = { buildIds: 2, arch: 6, cpu: 8, eventNames: 12, trace: 18, stat: 19, folder: 24 } as const;
const PIPED = { attributes: 64, buildId: 67, traceInfo: 70, feature: 80 } as const;
const MISC_BUILD_ID_SIZE = 1 << 15;
const BUILD_ID_PATH_AT = 36;
const ARCHITECTURES: Record<string, string> = {
  x86_64: 'x64',
  aarch64: 'arm64',
  i386: 'x86',
  i586: 'x86',
  i686: 'x86',
};

export class Description {
  readonly events: FileEvent[] = [];
  readonly features = new Set<number>();
  /** By path. Null where several files had that path, as in different containers. */
  readonly buildIds = new Map<string, string | null>();
  arch: string | null = null;
  cpu: string | null = null;

  addFeature(feature: number, view: DataView): void {
    this.features.add(feature);
    const text = (): string | null => (view.byteLength > 4 && textAt(view, 4, view.byteLength).trim()) || null;
    if (feature === FEATURE.buildIds) this.#addBuildIds(view);
    if (feature === FEATURE.eventNames) this.#nameEvents(view);
    if (feature === FEATURE.cpu) this.cpu = text();
    if (feature === FEATURE.arch) {
      const machine = text();
      this.arch = machine && (Object.hasOwn(ARCHITECTURES, machine) ? ARCHITECTURES[machine]! : machine);
    }
  }

  /** Takes one of the records that perf itself writes, and ignores those that a profile does not need. */
  addRecord(view: DataView, start: number, end: number): void {
    const type = view.getUint32(start, true);
    const body = start + RECORD_HEADER_BYTES;
    const part = (from: number, to: number): DataView => new DataView(view.buffer, view.byteOffset + from, to - from);
    if (type === PIPED.buildId) this.#addBuildIds(part(start, end));
    if (type === PIPED.traceInfo) this.features.add(FEATURE.trace);
    if (type === PIPED.feature && body + 8 <= end) this.addFeature(uint64At(view, body), part(body + 8, end));
    if (type === PIPED.attributes && body + SMALLEST_ATTRIBUTES <= end) {
      const ids = Math.min(end, body + Math.max(SMALLEST_ATTRIBUTES, view.getUint32(body + 4, true)));
      this.events.push(parseEvent(part(body, ids), part(ids, end)));
    }
  }

  #addBuildIds(view: DataView): void {
    for (let at = 0, end = 0; at + BUILD_ID_PATH_AT < view.byteLength; at = end) {
      end = at + view.getUint16(at + 6, true);
      if (end <= at + BUILD_ID_PATH_AT || end > view.byteLength) return;
      const misc = view.getUint16(at + 4, true);
      const path = textAt(view, at + BUILD_ID_PATH_AT, end);
      const id = buildIdAt(view, at + 12, misc & MISC_BUILD_ID_SIZE ? view.getUint8(at + 32) : 20);
      const differs = this.buildIds.has(path) && this.buildIds.get(path) !== id;
      if (isOfHost(misc)) this.buildIds.set(path, differs ? null : id);
    }
  }

  /** For each event in order: its attributes again, the number of its ids, its name, and the ids. */
  #nameEvents(view: DataView): void {
    if (view.byteLength < 8 || view.getUint32(0, true) !== this.events.length) return;
    let at = 8;
    for (const event of this.events) {
      const name = at + view.getUint32(4, true) + 8;
      if (name > view.byteLength) return;
      const ids = name + view.getUint32(name - 4, true);
      if (ids > view.byteLength) return;
      event.name = textAt(view, name, ids) || event.name;
      at = ids + 8 * view.getUint32(name - 8, true);
    }
  }
}
