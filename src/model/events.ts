import type { Address, Time } from './address.ts';

/** The process id under which the kernel and its modules are mapped. */
export const KERNEL_PID = -1;

/** An executable range of a process's address space. */
export interface Mapping {
  start: Address;
  end: Address;
  fileOffset: number;
  /** A path, or the kernel's name for it: `//anon`, `[vdso]`, `/memfd:doublemapper (deleted)`. */
  path: string;
  /** Lower-case hexadecimal. */
  buildId: string | null;
  inode: number | null;
}

/** Where a sampler or a perf.data file sends what it saw. Calls need not be in order of time. */
export interface EventSink {
  /**
   * `frames[0]` is the sampled address and the rest, up to `depth`, are return addresses, innermost first. The array
   * is reused for the next sample.
   */
  sample(
    event: number,
    pid: number,
    tid: number,
    time: Time,
    period: number,
    frames: Float64Array,
    depth: number,
  ): void;
  mapping(pid: number, time: Time, mapping: Mapping): void;
  /** A new thread, or a new process when `pid` differs from `parentPid`. */
  fork(pid: number, tid: number, parentPid: number, parentTid: number, time: Time): void;
  /** A thread got a name; with `exec`, its process also began a new program. */
  name(pid: number, tid: number, time: Time, name: string, exec: boolean): void;
  exit(pid: number, tid: number, time: Time): void;
  /** `event` is null when the lost records may have been of any kind. */
  lost(event: number | null, count: number): void;
  throttled(event: number): void;
}

/** A span of time whose samples are kept. */
export interface Window {
  /** Null for every process. */
  pid: number | null;
  start: Time;
  end: Time;
  /** Windows with one label make one profile. */
  label: number;
}

export interface SampledThread {
  pid: number;
  tid: number;
  /** Its last name; Linux cuts it to 15 bytes. */
  name: string;
}
