import type { Address } from '../../model/address.ts';
import type { Span } from './blobs.ts';
import { check, type VmMemory } from './memory.ts';
import type { VmAccess } from './structs.ts';

/** A run of segments. A used one holds a blob. */
export interface Block extends Span {
  blob: Address | null;
}

const UNUSED_SEGMENT = 0xff;
const MAX_HEAPS = 16;

interface HeapLayout {
  /** Offsets in a CodeHeap: where its memory starts, is committed up to, and ends. */
  low: number;
  high: number;
  limit: number;
  segmentMap: number;
  segmentShift: number;
  size: number;
  blockLength: number;
  blockUsed: number;
  blockHeader: number;
}

function heapLayout({ structs }: VmAccess): HeapLayout {
  const space = structs.place('CodeHeap::_memory');
  return {
    low: space + structs.place('VirtualSpace::_low'),
    high: space + structs.place('VirtualSpace::_high'),
    limit: space + structs.place('VirtualSpace::_high_boundary'),
    segmentMap: structs.place('CodeHeap::_segmap') + structs.place('VirtualSpace::_low'),
    segmentShift: structs.place('CodeHeap::_log2_segment_size'),
    size: structs.sizeOf('CodeHeap'),
    blockLength: structs.place('HeapBlock::Header::_length'),
    blockUsed: structs.place('HeapBlock::Header::_used'),
    blockHeader: structs.sizeOf('HeapBlock'),
  };
}

/** Returns a function that reads the heaps which the VM has made so far, but for the first `known`. */
export function heapReader(vm: VmAccess): (known: number) => CodeHeap[] {
  const { memory, structs } = vm;
  const heaps = structs.place('CodeCache::_heaps');
  const length = structs.place('GrowableArrayBase::_len', 'GenericGrowableArray::_len');
  const data = structs.place('GrowableArray<int>::_data');
  const layout = heapLayout(vm);
  return (known) => {
    const list = memory.pointer(heaps);
    const count = memory.i32(list + length);
    check(count <= MAX_HEAPS, 'the code heaps');
    const heapAt = (index: number): Address => memory.pointer(memory.pointer(list + data) + 8 * index);
    return Array.from({ length: count - known }, (_, index) => new CodeHeap(memory, layout, heapAt(known + index)));
  };
}

/** One part of the code cache: a row of blocks, with a map of a byte a segment that leads back to each block's start. */
export class CodeHeap implements Span {
  readonly start: Address;
  readonly end: Address;
  readonly #memory: VmMemory;
  readonly #layout: HeapLayout;
  readonly #address: Address;
  readonly #segmentMap: Address;
  readonly #segmentBytes: number;

  constructor(memory: VmMemory, layout: HeapLayout, address: Address) {
    this.#memory = memory;
    this.#layout = layout;
    this.#address = address;
    this.start = memory.pointer(address + layout.low);
    this.end = memory.pointer(address + layout.limit);
    this.#segmentMap = memory.pointer(address + layout.segmentMap);
    const shift = memory.i32(address + layout.segmentShift);
    check(this.start > 0 && this.#segmentMap > 0 && shift >= 4 && shift <= 12, 'a code heap');
    this.#segmentBytes = 2 ** shift;
  }

  /** The allocator's own counters, which change when a blob is made or freed. */
  state(): Uint8Array {
    return this.#memory.bytes(this.#address, this.#layout.size);
  }

  blockContaining(address: Address): Block | null {
    let segment = Math.floor((address - this.start) / this.#segmentBytes);
    for (let hop = -1; hop !== 0; segment -= hop) {
      hop = segment < 0 ? UNUSED_SEGMENT : this.#memory.u8(this.#segmentMap + segment);
      if (hop === UNUSED_SEGMENT) return null;
    }
    const block = this.blockAt(this.start + segment * this.#segmentBytes);
    return address < block.end ? block : null;
  }

  blockAt(start: Address): Block {
    const { blockLength, blockUsed, blockHeader } = this.#layout;
    const end = start + this.#memory.i32(start + blockLength) * this.#segmentBytes;
    return { start, end, blob: this.#memory.u8(start + blockUsed) === 1 ? start + blockHeader : null };
  }

  *blocks(): Generator<Block> {
    const committed = this.#memory.pointer(this.#address + this.#layout.high);
    for (let start = this.start; start < committed; ) {
      const block = this.blockAt(start);
      if (block.end <= start || block.end > committed) return;
      yield block;
      start = block.end;
    }
  }
}
