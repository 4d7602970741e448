import { ProcessMemory } from '../../linux/process-memory.ts';
import { executableMappings } from '../../linux/processes.ts';
import type { Registers } from '../../linux/ptrace.ts';
import { type Address, addressAt, type Time, viewOf } from '../../model/address.ts';
import type { Mapping } from '../../model/events.ts';
import type { SinkCall } from './protocol.ts';

/** As many as the kernel's own walk gives. */
const MAX_FRAMES = 127;
const CHUNK_BYTES = 4096;
const SYSTEM_CALL = Buffer.from(process.arch === 'arm64' ? [0x01, 0x00, 0x00, 0xd4] : [0x0f, 0x05]);
const QUICKEST_REREAD = 5e6;
const SLOWEST_REREAD = 250e6;

/** One program in one process. Nothing announces its mappings, so they are read when they may have changed. */
export class TracedProcess {
  readonly pid: number;
  readonly #memory: ProcessMemory;
  readonly #report: (call: SinkCall) => void;
  readonly #startedAt: Time;
  #mappings: Mapping[] = [];
  #reported = new Set<string>();
  #nextRead: Time = 0;

  constructor(pid: number, startedAt: Time, report: (call: SinkCall) => void) {
    this.pid = pid;
    this.#memory = new ProcessMemory(pid);
    this.#startedAt = startedAt;
    this.#report = report;
  }

  readMappings(time: Time): void {
    // Files first, as they were made: a runtime is mapped before the code that it generates, though at a higher address.
    const isAnonymous = ({ inode }: Mapping): number => Number(inode === null);
    this.#mappings = executableMappings(this.pid).sort((a, b) => isAnonymous(a) - isAnonymous(b));
    const keys = this.#mappings.map((mapping) => Object.values(mapping).join());
    for (const [index, mapping] of this.#mappings.entries()) {
      if (!this.#reported.has(keys[index]!)) this.#report(['mapping', this.pid, time, mapping]);
    }
    this.#reported = new Set(keys);
    // A program maps most of its files as it starts.
    this.#nextRead = time + Math.min(SLOWEST_REREAD, QUICKEST_REREAD + (time - this.#startedAt) / 8);
  }

  readMappingsIfDue(time: Time): void {
    if (time >= this.#nextRead) this.readMappings(time);
  }

  /** A stopped thread is just after its system call, or at it when the call is to be restarted. */
  isInSystemCall({ instruction }: Registers): boolean {
    const length = SYSTEM_CALL.length;
    const code = this.#memory.read(instruction - length, 2 * length);
    return code !== null && [0, length].some((at) => SYSTEM_CALL.compare(code, at, at + length) === 0);
  }

  /** The sampled address and the return addresses along the frame pointers. */
  walkStack({ instruction, frame, stack }: Registers, time: Time): Float64Array {
    if (!this.#mappings.some(({ start, end }) => instruction >= start && instruction < end)) this.readMappings(time);
    let chunk: DataView | null = null;
    let chunkStart = -1;
    const wordAt = (address: Address): Address => {
      const start = address - (address % CHUNK_BYTES);
      if (start !== chunkStart) {
        const bytes = this.#memory.read(start, CHUNK_BYTES);
        [chunk, chunkStart] = [bytes && viewOf(bytes), start];
      }
      return chunk ? addressAt(chunk, address - start) : 0;
    };

    const frames = [instruction];
    for (let at = frame, floor = stack; at >= floor && at % 8 === 0 && frames.length < MAX_FRAMES; at = wordAt(at)) {
      const returnAddress = wordAt(at + 8);
      if (returnAddress <= 0) break;
      frames.push(returnAddress);
      floor = at + 16;
    }
    return Float64Array.from(frames);
  }

  close(): void {
    this.#memory.close();
  }
}
