import { type Address, firstEndingAfter, rangeAt, type Time } from '../model/address.ts';
import type { Mapping } from '../model/events.ts';

interface Version {
  mapping: Mapping;
  from: Time;
  previous: Version | null;
}

/** A range whose addresses all have the same history. Segments never change, so that a forked child can share them. */
interface Segment {
  readonly start: Address;
  readonly end: Address;
  readonly latest: Version;
}

export interface MappingAt {
  mapping: Mapping;
  from: Time;
  until: Time;
}

/** JITs change the protection of their pages all the time, and the kernel reports each change as a new mapping. */
function mapsTheSame(a: Mapping, b: Mapping): boolean {
  const samePlace = a.path === '//anon' || a.start - a.fileOffset === b.start - b.fileOffset;
  const agree = <T>(x: T | null, y: T | null): boolean => x === null || y === null || x === y;
  return a.path === b.path && samePlace && agree(a.buildId, b.buildId) && agree(a.inode, b.inode);
}

/** What was mapped where, and when, in one address space. */
export class MappingHistory {
  /** How often a mapping has taken the place of a different one. */
  replacements = 0;
  /** Sorted and disjoint. */
  readonly #segments: Segment[];

  constructor(inherited?: MappingHistory) {
    this.#segments = inherited ? [...inherited.#segments] : [];
  }

  /** Returns false when the mapping says nothing new. */
  add(mapping: Mapping, time: Time): boolean {
    const first = firstEndingAfter(this.#segments, mapping.start);
    const pieces: Segment[] = [];
    let changed = false;
    const addPiece = (start: Address, end: Address, latest: Version): void => {
      if (start < end) pieces.push({ start, end, latest });
    };
    const cover = (start: Address, end: Address, previous: Version | null): void => {
      const same = previous !== null && mapsTheSame(previous.mapping, mapping);
      changed ||= !same && start < end;
      if (previous && !same) this.replacements++;
      addPiece(start, end, same ? previous : { mapping, from: time, previous });
    };

    let covered = mapping.start;
    let last = first;
    for (; last < this.#segments.length && this.#segments[last]!.start < mapping.end; last++) {
      const { start, end, latest } = this.#segments[last]!;
      addPiece(start, mapping.start, latest);
      cover(covered, start, null);
      covered = Math.min(end, mapping.end);
      cover(Math.max(start, mapping.start), covered, latest);
      addPiece(mapping.end, end, latest);
    }
    cover(covered, mapping.end, null);
    if (changed) this.#segments.splice(first, last - first, ...pieces);
    return changed;
  }

  /** The first mapping of an address also answers for earlier times, since nothing else can have run there. */
  find(address: Address, time: Time): MappingAt | null {
    const segment = rangeAt(this.#segments, address);
    if (!segment) return null;
    let version = segment.latest;
    let until = Number.POSITIVE_INFINITY;
    while (version.previous && version.from > time) {
      until = version.from;
      version = version.previous;
    }
    return { mapping: version.mapping, from: version.previous ? version.from : Number.NEGATIVE_INFINITY, until };
  }
}
