import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { MACHINES } from '../../../src/runtimes/hotspot/machine.ts';
import { VmMemory } from '../../../src/runtimes/hotspot/memory.ts';
import { HotSpotSource } from '../../../src/runtimes/hotspot/source.ts';
import { VmStructs } from '../../../src/runtimes/hotspot/structs.ts';

export const BLOCK_BYTES = 1024;
const folder = join(import.meta.dirname, 'captures');

export const fixturePath = (name: string) => join(folder, `${name}.json.gz`);
export const captureNames = () => readdirSync(folder).map((file) => file.replace('.json.gz', ''));

export function sourceOver({ arch, memory, symbolAddress, start = 0, clock = () => 0, launched = true }) {
  const libjvm = { start, path: '/jdk/libjvm.so' };
  const process = {
    pid: 1,
    memory,
    launched,
    mappings: [libjvm, { path: '//anon' }],
    symbolAddress: (_, symbol) => symbolAddress(symbol),
    readSource: () => null,
  };
  return new HotSpotSource(libjvm, process, MACHINES[arch], clock);
}

/** A captured VM, whose memory and clock a test may change. */
export class Replay {
  time = 0;
  alive = true;

  constructor(name: string) {
    Object.assign(this, JSON.parse(gunzipSync(readFileSync(fixturePath(name))).toString()));
    this.blocks = new Map(Object.entries(this.memory).map(([start, hex]) => [Number(start), Buffer.from(hex, 'hex')]));
  }

  /** Calls `use` with each block's part of a range; false where one is missing. */
  #pieces(address, length, use) {
    for (let done = 0; done < length; ) {
      const offset = (address + done) % BLOCK_BYTES;
      const piece = this.blocks.get(address + done - offset)?.subarray(offset, offset + length - done);
      if (!piece) return false;
      use(piece, done);
      done += piece.length;
    }
    return true;
  }

  read(address: number, length: number) {
    const pieces = [];
    return this.alive && this.#pieces(address, length, (piece) => pieces.push(piece)) ? Buffer.concat(pieces) : null;
  }

  write(address: number, bytes: ArrayLike<number>) {
    this.#pieces(address, bytes.length, (piece, done) => Buffer.from(bytes).copy(piece, 0, done));
  }

  structs() {
    return new VmStructs(new VmMemory(this), (symbol) => this.symbols[symbol]);
  }

  /** A source that has had its first look at the VM. */
  open(options = {}) {
    const source = sourceOver({
      arch: this.arch,
      memory: this,
      symbolAddress: (symbol) => this.symbols[symbol] ?? null,
      start: this.methods[0].address,
      clock: () => this.time,
      ...options,
    });
    source.refresh();
    return source;
  }
}

export function bodyAt(source, address: number, time = 0) {
  const unit = source.find(address, time)?.unit;
  unit?.retain();
  return unit?.body();
}
