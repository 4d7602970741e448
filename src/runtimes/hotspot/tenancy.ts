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
}

/** A census takes a few microseconds a block, so these pauses keep it to a small part of one core. */
const PAUSE_PER_BLOCK = { unsampled: 400_000, calm: 80_000, churning: 12_000 };
/** After a silence this long, a method may have come and gone unseen. */
const LONG_SILENCE = 40e6;
/** How long a heap counts as churning after it freed a method. */
const CHURN = 1e9;

/**
 * Who has lived where in one code heap. A sample is read some milliseconds late, and the VM neither announces nor
 * dates its code, so what lies at the address now need not be what ran. A census of the heap notices each method that
 * is freed. A blob answers for earlier times only back to the last such notice, since it may lie where that method lay.
 */
export class Tenancy {
  readonly heap: CodeHeap;
  readonly #blobs: Blobs;
  readonly #clock: () => Time;
  /** Sorted and disjoint. */
  readonly #tenants: Tenant[] = [];
  /** Methods found gone since the last `refresh`, whose last samples are still to be named. */
  #evicted: Tenant[] = [];
  #freedAt: Time = Number.NEGATIVE_INFINITY;
  /** Nothing is known of the heap before this time. */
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

  /** `sampled` says that the VM's code has had samples of late. */
  refresh(sampled: boolean): void {
    const state = this.heap.state();
    const now = this.#clock();
    const watchful = this.churning || now - this.#refreshedAt >= LONG_SILENCE;
    const pace = !sampled ? 'unsampled' : watchful ? 'churning' : 'calm';
    const due = now - this.#censusAt >= this.#tenants.length * PAUSE_PER_BLOCK[pace];
    this.#refreshedAt = now;
    this.#evicted = [];
    if (!due || Buffer.compare(state, this.#state) === 0) return;
    this.#state = state;
    this.#censusAt = now;
    this.#census();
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

  /** The method that was freed from this address just now, if its header has not been written over. */
  justFreed(address: Address): Tenant | null {
    const tenant = this.#evicted.find(({ start, end }) => start <= address && address < end);
    return tenant && this.#blobs.key(tenant.blob) === tenant.key ? tenant : null;
  }

  isPresent({ start, blob, key }: Tenant): boolean {
    return this.heap.blockAt(start).blob === blob && this.#blobs.key(blob) === key;
  }

  #census(): void {
    const newcomers: Tenant[] = [];
    try {
      for (const block of this.heap.blocks()) this.#see(block, newcomers);
    } finally {
      this.#knownFrom ??= this.#clock();
      for (const tenant of newcomers) tenant.from = Math.max(this.#knownFrom, this.#freedAt);
    }
  }

  #see({ start, end, blob }: Block, newcomers: Tenant[]): Tenant | null {
    const key = blob === null ? null : this.#blobs.key(blob);
    const index = firstEndingAfter(this.#tenants, start);
    for (let old = this.#tenants[index]; old && old.start < end; old = this.#tenants[index]) {
      if (old.blob === blob && old.key === key) {
        // A blob of stubs gives back the room that it did not need.
        old.end = Math.min(old.end, end);
        old.seenAt = this.#refreshedAt;
        return old;
      }
      this.#evict(old);
    }
    if (blob === null || key === null) return null;
    const from = Math.max(this.#knownFrom ?? this.#clock(), this.#freedAt);
    const tenant = { start, end, blob, key, from, seenAt: this.#refreshedAt };
    this.#tenants.splice(index, 0, tenant);
    newcomers.push(tenant);
    return tenant;
  }

  #evict(tenant: Tenant): void {
    this.#tenants.splice(firstEndingAfter(this.#tenants, tenant.start), 1);
    // The compilers' scratch buffers come and go all the time, and never run.
    if (tenant.key < 0) return;
    this.#freedAt = this.#clock();
    this.#evicted.push(tenant);
  }
}
