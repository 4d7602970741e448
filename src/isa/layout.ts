// Tells code from data. What control flow reaches from a known start is code. The rest (handlers, funclets, the cases
// of a jump table, and whatever follows a call, which may not return) is code only if it reads like code.
import { type Address, addressAt, viewOf } from '../model/address.ts';
import type { Reader, Step } from './architecture.ts';

export interface Layout {
  /** Where the instructions start, in rising order. */
  offsets: number[];
  /** By offset. */
  steps: (Step | undefined)[];
  /** The offsets that branches go to. */
  joins: Set<number>;
}

const UNKNOWN = 0;
const CODE = 1;
/** Code can follow a jump table or a marked pool directly. */
const TABLE = 2;
/** What follows a constant is another one, unless a branch goes there. */
const CONSTANT = 3;

function fallsThrough({ flow }: Step): boolean {
  return flow === 'next' || flow === 'branch';
}

class Survey {
  readonly steps: (Step | undefined)[];
  readonly joins = new Set<number>();
  private readonly owners: Uint8Array;
  private readonly pending: number[] = [];
  private readonly returnSites: number[] = [];
  private readonly addressesTaken = new Set<number>();
  private readonly reader: Reader;
  private readonly view: DataView;
  private readonly address: Address;
  private readonly size: number;
  private jumpsIndirectly = false;

  constructor(reader: Reader, bytes: Uint8Array, address: Address) {
    this.reader = reader;
    this.view = viewOf(bytes);
    this.address = address;
    this.size = bytes.length;
    this.steps = new Array(bytes.length);
    this.owners = new Uint8Array(bytes.length);
  }

  /** Takes as code everything that is sure to run after these offsets. */
  follow(starts: readonly number[]): void {
    for (const start of starts) this.visit(start);
    for (let offset = this.pending.pop(); offset !== undefined; offset = this.pending.pop()) {
      while (this.contains(offset) && !this.steps[offset]) {
        const step = this.reader.step(offset);
        if (step.kind === 'pool') this.markData(offset, step.length, TABLE);
        else this.accept(offset, step);
        if (!fallsThrough(step) || step.kind === 'invalid') break;
        offset += step.length;
      }
    }
  }

  /** Goes once through what is left, taking each stretch that reads like code. */
  sweep(): void {
    let afterCall = false;
    let skipping = false;
    for (let offset = 0; offset < this.size; ) {
      if (this.owners[offset] === UNKNOWN && !skipping)
        skipping = !this.markTable(offset) && !this.tryRun(offset, afterCall);
      const step = this.steps[offset];
      if (this.owners[offset] !== UNKNOWN) skipping = this.owners[offset] === CONSTANT;
      else if (this.addressesTaken.has(offset + 1)) skipping = false;
      afterCall = step?.flow === 'call';
      offset += step?.length ?? 1;
    }
  }

  /** A stub near the end may have led back into a stretch that was skipped, as after one of C1's patch sites. */
  revisitReturnSites(): void {
    for (const site of this.returnSites) if (this.owners[site] === UNKNOWN) this.tryRun(site, true);
  }

  /** Where the instructions start, in rising order. */
  offsets(): number[] {
    const offsets: number[] = [];
    for (let offset = 0; offset < this.size; offset++) if (this.steps[offset]) offsets.push(offset);
    return offsets;
  }

  /** Offsets come from sums of addresses, which V8 holds as doubles. One such would slow every loop here. */
  private visit(offset: number): void {
    if (this.contains(offset)) this.pending.push(offset | 0);
  }

  private contains(offset: number): boolean {
    return offset >= 0 && offset < this.size;
  }

  private accept(offset: number, step: Step): void {
    this.steps[offset] = step;
    for (let at = offset; at < offset + step.length; at++) this.owners[at] = CODE;
    if (step.flow === 'call') this.returnSites.push(offset + step.length);
    if (step.use === 'none') return;
    if (step.use === 'indirect' && step.flow === 'jump') this.jumpsIndirectly = true;
    if (!this.contains(step.at)) return;
    if (step.use === 'target') {
      this.visit(step.at);
      this.joins.add(step.at);
    } else if (step.use === 'address') this.addressesTaken.add(step.at);
    else if (step.use !== 'pointer') this.markData(step.at, step.bytes, CONSTANT);
  }

  private markData(start: number, bytes: number, owner: number): void {
    const end = Math.min(this.size, start + bytes);
    for (let at = start; at < end && this.owners[at] !== CODE; at++) this.owners[at] = owner;
  }

  /** A jump table holds addresses in the function, or 32-bit distances from itself or from the function's start. */
  private markTable(start: number): boolean {
    if (!this.jumpsIndirectly || !this.addressesTaken.has(start)) return false;
    let limit = this.size;
    let end = start;
    while (end + 4 <= limit && this.owners[end] === UNKNOWN) {
      const absolute = end + 8 <= limit ? addressAt(this.view, end) - this.address : -1;
      const distance = this.view.getInt32(end, true);
      const isAbsolute = this.contains(absolute);
      if (!isAbsolute && Math.abs(distance) >= this.size) break;
      end += isAbsolute ? 8 : 4;
      // A table in the middle of the code ends where its first case begins.
      const target = isAbsolute ? absolute : start + distance;
      if (target >= end && this.looksLikeCase(target)) limit = Math.min(limit, target);
    }
    if (end - start < 8) return false;
    this.markData(start, end - start, TABLE);
    return true;
  }

  private looksLikeCase(offset: number): boolean {
    return offset + 8 <= this.size && Math.abs(this.view.getInt32(offset + 4, true)) >= this.size;
  }

  /** Takes the instructions up to the next jump, call or known code, if nothing about them suggests data. */
  private tryRun(start: number, afterCall: boolean): boolean {
    const run: Step[] = [];
    let odd = false;
    let offset = start;
    while (offset < this.size && !this.steps[offset]) {
      // Padding may lead up to a table.
      if (offset > start && this.markTable(offset)) break;
      const step = this.reader.step(offset);
      if (step.kind === 'pool') {
        this.markData(offset, step.length, TABLE);
        break;
      }
      if (step.kind === 'invalid' || this.collides(offset, step)) return false;
      odd ||= step.kind === 'odd';
      run.push(step);
      offset += step.length;
      if (!fallsThrough(step)) break;
    }
    const last = run.at(-1);
    const joinsCode = this.steps[offset] !== undefined;
    if (odd && !(afterCall && joinsCode)) return false;
    if (last && fallsThrough(last) && offset >= this.size && !afterCall) return false;
    offset = start;
    for (const step of run) {
      this.accept(offset, step);
      offset += step.length;
    }
    this.follow([]);
    return true;
  }

  /** Whether it overlaps something known, or branches into data or into the middle of an instruction. */
  private collides(offset: number, { length, use, at, flow }: Step): boolean {
    for (let byte = offset; byte < offset + length; byte++) if (this.owners[byte] !== UNKNOWN) return true;
    if (use !== 'target') return false;
    if (this.contains(at)) return this.owners[at] !== UNKNOWN && !this.steps[at];
    // Two bytes reach only the neighbours, which compilers do not branch to, though they do jump there.
    return length === 2 && flow === 'branch';
  }
}

/** `starts` are the offsets, besides 0, where an instruction is known to begin. */
export function layOut(reader: Reader, bytes: Uint8Array, address: Address, starts: readonly number[]): Layout {
  const survey = new Survey(reader, bytes, address);
  survey.follow([...starts, 0]);
  survey.sweep();
  survey.revisitReturnSites();
  const { steps, joins } = survey;
  const offsets = survey.offsets();

  // Filler at the end is no part of the function, but the trap after a call that must not return is.
  const known = new Set(starts);
  while (offsets.length > 1) {
    const last = offsets.at(-1)!;
    const before = steps[offsets.at(-2)!]!;
    const isRun =
      before.flow === 'call' ? steps[last]!.flow === 'trap' : fallsThrough(before) && before.kind !== 'padding';
    if (steps[last]!.kind !== 'padding' || isRun || known.has(last) || joins.has(last)) break;
    offsets.pop();
  }
  return { offsets, steps, joins };
}
