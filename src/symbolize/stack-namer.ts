import type { Address, Time } from '../model/address.ts';
import type { CodeUnit } from '../model/code.ts';
import { FrameCache, NO_UNIT } from './frame-cache.ts';
import { PairTable, withRoom } from './pair-table.ts';
import type { ProcessImage } from './process-image.ts';
import type { ProcessTable } from './process-table.ts';
import { NO_PARENT, type RawStacks } from './raw-stacks.ts';
import { SampledUnit } from './sampled-unit.ts';
import { UnresolvedUnits } from './unresolved-units.ts';

/** Turns stacks of addresses into stacks of functions. What it has learned holds until its process's stamp changes. */
export class StackNamer {
  readonly units: SampledUnit[] = [];
  /** (parent, unit) */
  readonly stacks = new PairTable(Int32Array);
  /** (unit, offset) */
  readonly locations = new PairTable(Int32Array);
  readonly unresolved = new UnresolvedUnits();
  /** The results of `name`. */
  stack = NO_PARENT;
  location = 0;
  leaf!: SampledUnit;

  readonly #processes: ProcessTable;
  readonly #byCode = new Map<CodeUnit, SampledUnit>();
  readonly #frame = new FrameCache();
  readonly #unnamedPath: number[] = [];
  #raw: RawStacks | null = null;
  // For each raw node: the stamp under which it was named, its named stack, and the times for which that holds.
  #stamps = new Float64Array(0);
  #named = new Int32Array(0);
  #froms = new Float64Array(0);
  #untils = new Float64Array(0);

  constructor(processes: ProcessTable) {
    this.#processes = processes;
  }

  beginPass(raw: RawStacks): void {
    if (raw !== this.#raw) this.#stamps = new Float64Array(0);
    this.#raw = raw;
    const { size } = raw.nodes;
    this.#stamps = withRoom(this.#stamps, size);
    this.#named = withRoom(this.#named, size);
    this.#froms = withRoom(this.#froms, size);
    this.#untils = withRoom(this.#untils, size);
  }

  /** Names a stack that was sampled from `first` to `last`. */
  name(raw: RawStacks, caller: number, address: Address, image: ProcessImage, first: Time, last: Time): void {
    const frame = this.#frameOf(image, address, first);
    const known = frame.unit !== NO_UNIT && (last === first || last < frame.until);
    const leaf = known ? this.units[frame.unit]! : this.#sampledUnit(this.unresolved.unitFor(null), image);
    if (known && frame.location < 0) frame.location = this.locations.intern(leaf.index, frame.offset);
    this.leaf = leaf;
    this.location = known ? frame.location : this.locations.intern(leaf.index, 0);
    const callers = leaf.keepsFramePointer ? this.#callersOf(raw, caller, image, first) : NO_PARENT;
    const callersSure = callers === NO_PARENT || last === first || last < this.#untils[caller]!;
    this.stack = this.stacks.child(callersSure ? callers : NO_PARENT, leaf.index);
  }

  #callersOf(raw: RawStacks, innermost: number, image: ProcessImage, time: Time): number {
    const { firsts: parents, seconds: addresses } = raw.nodes;
    const path = this.#unnamedPath;
    let node = innermost;
    while (parents[node] !== NO_PARENT && !this.#isNamed(node, image, time)) {
      path.push(node);
      node = parents[node]!;
    }
    const atRoot = parents[node] === NO_PARENT;
    let stack = atRoot ? NO_PARENT : this.#named[node]!;
    let stamp = atRoot ? image.lastingStamp : this.#stamps[node]!;
    let from = atRoot ? image.startedAt : this.#froms[node]!;
    let until = atRoot ? image.replacedAt : this.#untils[node]!;

    for (let next = path.pop(); next !== undefined; next = path.pop()) {
      const frame = this.#frameOf(image, addresses[next]!, time);
      // Whatever the walk found beyond a frame that is not code, or that keeps no frame pointer, is garbage.
      const { unit } = frame;
      if (unit === NO_UNIT) stack = NO_PARENT;
      else stack = this.stacks.child(this.units[unit]!.keepsFramePointer ? stack : NO_PARENT, unit);
      from = Math.max(from, frame.from);
      until = Math.min(until, frame.until);
      if (frame.stamp !== image.lastingStamp) stamp = image.stamp;
      this.#stamps[next] = stamp;
      this.#named[next] = stack;
      this.#froms[next] = from;
      this.#untils[next] = until;
    }
    return stack;
  }

  #isNamed(node: number, image: ProcessImage, time: Time): boolean {
    const stamp = this.#stamps[node];
    const current = stamp === image.lastingStamp || stamp === image.stamp;
    return current && time >= this.#froms[node]! && time < this.#untils[node]!;
  }

  /** The answer lasts until the next call. */
  #frameOf(image: ProcessImage, address: Address, time: Time): FrameCache {
    if (!this.#frame.find(address, time, image.lastingStamp, image.stamp)) this.#lookUp(image, address, time);
    return this.#frame;
  }

  #lookUp(image: ProcessImage, address: Address, time: Time): void {
    const located = (address >= 0 && image.locate(address, time)) || this.#processes.locateInKernel(address);
    if (located) {
      const { index } = this.#sampledUnit(located.unit, image);
      const offset = located.unit.size === null ? 0 : address - located.start;
      this.#frame.store(image.lastingStamp, address, located.from, located.until, index, offset);
      return;
    }
    const mapped = image.history.find(address, time);
    const unit = mapped ? this.#sampledUnit(this.unresolved.unitFor(mapped.mapping), image).index : NO_UNIT;
    // A runtime may put code there at any moment; without one, the miss lasts as long as the mapping.
    const fleeting = mapped && image.sources.length > 0;
    const from = fleeting ? time : (mapped?.from ?? Number.NEGATIVE_INFINITY);
    const until = fleeting ? time : (mapped?.until ?? Number.POSITIVE_INFINITY);
    this.#frame.store(image.stamp, address, from, until, unit, 0);
  }

  #sampledUnit(code: CodeUnit, image: ProcessImage): SampledUnit {
    let unit = this.#byCode.get(code);
    if (!unit) {
      unit = new SampledUnit(this.units.length, code, image);
      this.units.push(unit);
      this.#byCode.set(code, unit);
    }
    return unit;
  }
}
