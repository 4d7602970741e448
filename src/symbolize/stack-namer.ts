import type { Address, Time } from '../model/address.ts';
import type { CodeUnit } from '../model/code.ts';
import { PairTable, withRoom } from './pair-table.ts';
import type { ProcessImage } from './process-image.ts';
import type { ProcessTable } from './process-table.ts';
import { NO_PARENT, type RawStacks } from './raw-stacks.ts';
import { SampledUnit } from './sampled-unit.ts';
import { UnresolvedUnits } from './unresolved-units.ts';

/** What one address meant during [from, until). */
interface Frame {
  pass: number;
  image: ProcessImage | null;
  address: Address;
  from: Time;
  until: Time;
  /** Null for an address outside all code. */
  unit: SampledUnit | null;
  offset: number;
}

const FRAME_CACHE_SIZE = 1 << 14;

/**
 * Turns stacks of addresses into stacks of functions. What it has looked up holds for one pass only, so that nothing
 * needs to be invalidated when code is loaded between passes.
 */
export class StackNamer {
  readonly units: SampledUnit[] = [];
  /** (parent, unit) */
  readonly stacks = new PairTable();
  /** (unit, offset) */
  readonly locations = new PairTable();
  readonly unresolved = new UnresolvedUnits();
  /** The results of `name`. */
  stack = NO_PARENT;
  location = 0;
  leaf!: SampledUnit;

  readonly #processes: ProcessTable;
  readonly #byCode = new Map<CodeUnit, SampledUnit>();
  readonly #frames: (Frame | undefined)[] = new Array(FRAME_CACHE_SIZE);
  readonly #unnamedPath: number[] = [];
  #pass = 0;
  // For each raw node: the pass that named it, its named stack, and the times for which that holds.
  #passes = new Int32Array(0);
  #named = new Int32Array(0);
  #froms = new Float64Array(0);
  #untils = new Float64Array(0);

  constructor(processes: ProcessTable) {
    this.#processes = processes;
  }

  beginPass(raw: RawStacks): void {
    this.#pass++;
    const { size } = raw.nodes;
    this.#passes = withRoom(this.#passes, size);
    this.#named = withRoom(this.#named, size);
    this.#froms = withRoom(this.#froms, size);
    this.#untils = withRoom(this.#untils, size);
  }

  /** Names a stack that was sampled from `first` to `last`. */
  name(raw: RawStacks, node: number, image: ProcessImage, first: Time, last: Time): void {
    const frame = this.#frameOf(image, raw.nodes.seconds[node]!, first);
    const sure = last === first || last < frame.until;
    const leaf = (sure && frame.unit) || this.#sampledUnit(this.unresolved.unitFor(null), image);
    const offset = leaf === frame.unit ? frame.offset : 0;
    const caller = raw.nodes.firsts[node]!;
    const callers = leaf.code.keepsFramePointer ? this.#callersOf(raw, caller, image, first) : NO_PARENT;
    this.leaf = leaf;
    this.location = this.locations.intern(leaf.index, offset);
    const callersSure = callers === NO_PARENT || last === first || last < this.#untils[caller]!;
    this.stack = this.stacks.intern(callersSure ? callers : NO_PARENT, leaf.index);
  }

  #callersOf(raw: RawStacks, innermost: number, image: ProcessImage, time: Time): number {
    const { firsts: parents, seconds: addresses } = raw.nodes;
    const path = this.#unnamedPath;
    let node = innermost;
    while (parents[node] !== NO_PARENT && !this.#isNamed(node, time)) {
      path.push(node);
      node = parents[node]!;
    }
    const atRoot = parents[node] === NO_PARENT;
    let stack = atRoot ? NO_PARENT : this.#named[node]!;
    let from = atRoot ? image.startedAt : this.#froms[node]!;
    let until = atRoot ? image.replacedAt : this.#untils[node]!;

    for (let next = path.pop(); next !== undefined; next = path.pop()) {
      const frame = this.#frameOf(image, addresses[next]!, time);
      // Whatever the walk found beyond a frame that is not code, or that keeps no frame pointer, is garbage.
      if (!frame.unit) stack = NO_PARENT;
      else stack = this.stacks.intern(frame.unit.code.keepsFramePointer ? stack : NO_PARENT, frame.unit.index);
      from = Math.max(from, frame.from);
      until = Math.min(until, frame.until);
      this.#passes[next] = this.#pass;
      this.#named[next] = stack;
      this.#froms[next] = from;
      this.#untils[next] = until;
    }
    return stack;
  }

  #isNamed(node: number, time: Time): boolean {
    return this.#passes[node] === this.#pass && time >= this.#froms[node]! && time < this.#untils[node]!;
  }

  #frameOf(image: ProcessImage, address: Address, time: Time): Frame {
    const slot = Math.imul(address | 0, 0x9e3779b1) >>> 18;
    const cached = this.#frames[slot];
    const same = cached?.address === address && cached.image === image && cached.pass === this.#pass;
    if (same && time >= cached.from && time < cached.until) return cached;
    const frame = this.#lookUp(image, address, time);
    this.#frames[slot] = frame;
    return frame;
  }

  #lookUp(image: ProcessImage, address: Address, time: Time): Frame {
    const frame: Frame = { pass: this.#pass, image, address, from: time, until: time, unit: null, offset: 0 };
    const located = (address >= 0 && image.locate(address, time)) || this.#processes.locateInKernel(address);
    if (located) {
      frame.unit = this.#sampledUnit(located.unit, image);
      frame.offset = located.unit.size === null ? 0 : address - located.start;
      frame.from = located.from;
      frame.until = located.until;
      return frame;
    }
    const mapped = image.history.find(address, time);
    if (mapped) frame.unit = this.#sampledUnit(this.unresolved.unitFor(mapped.mapping), image);
    // A runtime may put code there at any moment; without one, the miss lasts as long as the mapping.
    if (!mapped || image.sources.length === 0) {
      frame.from = mapped?.from ?? Number.NEGATIVE_INFINITY;
      frame.until = mapped?.until ?? Number.POSITIVE_INFINITY;
    }
    return frame;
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
