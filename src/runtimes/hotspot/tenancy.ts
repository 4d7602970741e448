import { type Address, firstEndingAfter, rangeAt, type Time } from '../../model/address.ts';
import type { Blobs, Span } from './blobs.ts';
import type { Block, CodeHeap } from './code-heap.ts';

/** One blob's stay at its address. */
export interface Tenant extends Span {
  readonly blob: Address;
  readonly key: number;
  /** Whatever ran at these addresses since this time was this blob. */
  from: Time;
  /** The start of the last refresh in which it was found in place. */
  seenAt: Time;
  /** It could no longer run when it was last seen. */
  dead: boolean;
}

/** A census takes a few microseconds a block, so these pauses keep it to a small part of one core. */
const PAUSE_PER_BLOCK = { unsampled: 400_000, calm: 80_000, churning: 12_000 };
/** After a silence this long, all the methods that were freed may be ones that were never seen. */
const LONG_SILENCE = { smallOrChurning: 12e6, other: 40e6 };
/** A heap of so few blocks is cheap to count at every look, and reuses its memory soonest. */
const SMALL_HEAP = 1000;
/** To free a method takes two sweeps or a collection. In a forced storm, none went within 7 ms of its birth. */
const SHORTEST_STAY = 6e6;
/** How long a heap counts as churning after it freed a method. */
const CHURN = 1e9;
/** Enough for the minute that a sample may wait to be named. */
const FORMER_TENANTS = 16_384;

/**
 * Who has lived where in one code heap. A sample is read some milliseconds late, and the VM neither announces nor
 * dates its code, so what lies at the address now need not be what ran. A census of the heap notices each method that
 * is freed. A blob answers for earlier times only back to the last such notice that may concern its place.
 */
export class Tenancy {
  readonly heap: CodeHeap;
  readonly #blobs: Blobs;
  readonly #clock: () => Time;
  /** Sorted and disjoint. */
  readonly #tenants: Tenant[] = [];
  /** Methods found gone since the last `refresh`, whose last samples are still to be named. */
  #evicted: Tenant[] = [];
  /** Freed methods, in the order in which they were found gone. */
  readonly #former: { tenant: Tenant; goneAt: Time }[] = [];
  #freedAt: Time = Number.NEGATIVE_INFINITY;
  /** The places of the methods found gone since the last census, and `#freedAt` as that census left it. */
  #vacated: Span[] = [];
  #freedByCensus: Time = Number.NEGATIVE_INFINITY;
  /** When every blob was last known. */
  #accountedAt: Time = Number.NEGATIVE_INFINITY;
  /** Nothing is known of a new blob's place before this time. */
  #knownFrom: Time | null;
  #state: Uint8Array = new Uint8Array(0);
  #censusAt: Time = Number.NEGATIVE_INFINITY;
  #refreshedAt: Time = Number.NEGATIVE_INFINITY;

  /** A heap that is watched `fromBirth` has freed nothing before its first census. */
  constructor(heap: CodeHeap, blobs: Blobs, clock: () => Time, fromBirth: boolean) {
    this.heap = heap;
    this.#blobs = blobs;
    this.#clock = clock;
    this.#knownFrom = fromBirth ? Number.NEGATIVE_INFINITY : null;
  }

  /** Whether methods were being freed when the heap was last seen. */
  get churning(): boolean {
    return this.#refreshedAt - this.#freedAt < CHURN;
  }

  /** `sampled` says that the VM's code has had samples of late, and `collected` that it may have unloaded classes. */
  refresh(sampled: boolean, collected: boolean): void {
    const now = this.#clock();
    const state = this.heap.state();
    if (collected || this.churning) this.#doubtAfterSilence(now);
    const watchful = this.churning || this.#wasSilent(now);
    const pace = !sampled ? 'unsampled' : watchful ? 'churning' : 'calm';
    const blocks = this.#tenants.length;
    const due = (sampled && blocks < SMALL_HEAP) || now - this.#censusAt >= blocks * PAUSE_PER_BLOCK[pace];
    this.#refreshedAt = now;
    this.#evicted = [];
    if (Buffer.compare(state, this.#state) !== 0) {
      if (!due) return;
      this.#state = state;
      this.#censusAt = now;
      this.#census();
    }
    this.#accountedAt = now;
  }

  /** The blob that lies at an address now. */
  current(address: Address): Tenant | null {
    const known = rangeAt(this.#tenants, address);
    if (known && this.isPresent(known)) {
      known.seenAt = this.#refreshedAt;
      return known;
    }
    if (known) this.#evict(known);
    const block = this.heap.blockContaining(address);
    return block && this.#see(block, []);
  }

  /** For a VM that has exited. What was there a moment before stayed there, unless methods were being freed. */
  lastKnown(address: Address, time: Time): Tenant | null {
    const tenant = rangeAt(this.#tenants, address);
    return tenant && (time <= tenant.seenAt || !this.churning) ? tenant : null;
  }

  /** The freed method that is known to have lain at this address then. */
  former(address: Address, time: Time): Tenant | null {
    for (let index = this.#former.length - 1; index >= 0 && this.#former[index]!.goneAt >= time; index--) {
      const { tenant } = this.#former[index]!;
      if (tenant.start <= address && address < tenant.end && tenant.from <= time && time <= tenant.seenAt)
        return tenant;
    }
    return null;
  }

  /** The method that was freed from this address just now, if its header has not been written over. */
  justFreed(address: Address): Tenant | null {
    const tenant = this.#evicted.find(({ start, end }) => start <= address && address < end);
    return tenant && this.#blobs.key(tenant.blob) === tenant.key ? tenant : null;
  }

  isPresent({ start, blob, key }: Tenant): boolean {
    return this.heap.blockAt(start).blob === blob && this.#blobs.key(blob) === key;
  }

  #wasSilent(now: Time): boolean {
    const quick = this.churning || this.#tenants.length < SMALL_HEAP;
    return now - this.#refreshedAt >= LONG_SILENCE[quick ? 'smallOrChurning' : 'other'];
  }

  #doubtAfterSilence(now: Time): void {
    if (this.#wasSilent(now)) this.#knownFrom = now;
  }

  #census(): void {
    const newcomers: Tenant[] = [];
    try {
      for (const block of this.heap.blocks()) this.#see(block, newcomers);
    } finally {
      this.#knownFrom ??= this.#clock();
      for (const tenant of newcomers) tenant.from = this.#answersFrom(tenant);
      this.#vacated = [];
      this.#freedByCensus = this.#freedAt;
    }
  }

  /** After a longer gap between looks, a method that was never seen may have been freed with those that were. */
  #answersFrom({ start, end }: Span): Time {
    const now = this.#clock();
    // The reader may also be held up in the middle of a look.
    if (this.churning) this.#doubtAfterSilence(now);
    const hadNoPredecessor =
      now - this.#accountedAt < SHORTEST_STAY && !this.#vacated.some((place) => place.start < end && start < place.end);
    return Math.max(this.#knownFrom ?? now, hadNoPredecessor ? this.#freedByCensus : this.#freedAt);
  }

  #see({ start, end, blob }: Block, newcomers: Tenant[]): Tenant | null {
    const key = blob === null ? null : this.#blobs.key(blob);
    const index = firstEndingAfter(this.#tenants, start);
    for (let old = this.#tenants[index]; old && old.start < end; old = this.#tenants[index]) {
      if (old.blob === blob && old.key === key) {
        // A blob of stubs gives back the room that it did not need.
        old.end = Math.min(old.end, end);
        old.seenAt = this.#refreshedAt;
        const dead = old.key >= 0 && this.#blobs.isDead(old.blob);
        if (dead && !old.dead) this.#vacate(old);
        old.dead = dead;
        return old;
      }
      this.#evict(old);
    }
    if (blob === null || key === null) return null;
    const from = this.#answersFrom({ start, end });
    const tenant = { start, end, blob, key, from, seenAt: this.#refreshedAt, dead: false };
    this.#tenants.splice(index, 0, tenant);
    newcomers.push(tenant);
    return tenant;
  }

  #evict(tenant: Tenant): void {
    this.#tenants.splice(firstEndingAfter(this.#tenants, tenant.start), 1);
    // The compilers' scratch buffers come and go all the time, and never run.
    if (tenant.key < 0) return;
    this.#evicted.push(tenant);
    if (this.#former.push({ tenant, goneAt: this.#clock() }) > FORMER_TENANTS) this.#former.shift();
    if (tenant.dead) this.#freedAt = this.#clock();
    else this.#vacate(tenant);
  }

  #vacate(place: Span): void {
    this.#freedAt = this.#clock();
    this.#vacated.push(place);
  }
}
