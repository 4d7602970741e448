import { readSync } from 'node:fs';
import { uint64At, viewOf } from '../model/address.ts';
import type { EventCode } from './event-names.ts';
import { checked, libc } from './libc.ts';

const SYS_PERF_EVENT_OPEN = process.arch === 'arm64' ? 241 : 298;
const FLAG_FD_CLOEXEC = 8;
const CLOCK_MONOTONIC = 1;
const ATTRIBUTE_BYTES = 112;

const IOC_ENABLE = 0x2400;
const IOC_DISABLE = 0x2401;
const IOC_SET_OUTPUT = 0x2405;
const IOC_ID = 0x80082407;

/** The bits of `perf_event_attr`'s flags word. */
const FLAG_BITS = {
  disabled: 0,
  inherit: 1,
  excludeUser: 4,
  excludeKernel: 5,
  excludeHypervisor: 6,
  mmap: 8,
  comm: 9,
  frequency: 10,
  enableOnExec: 12,
  task: 13,
  sampleIdAll: 18,
  excludeCallchainKernel: 21,
  mmap2: 23,
  commExec: 24,
  useClockId: 25,
  buildId: 34,
};
const PRECISE_SHIFT = 15n;

export const READ_TIME_ENABLED = 1;
export const READ_TIME_RUNNING = 2;
export const READ_LOST = 16;

export interface EventAttributes extends EventCode {
  flags: Partial<Record<keyof typeof FLAG_BITS, boolean>>;
  /** Samples a second with the `frequency` flag, or else the period. */
  rate?: number;
  sampleType?: number;
  readFormat?: number;
  precise?: number;
}

const perfEventOpen = libc.func(
  'long syscall(long number, void *attributes, long pid, long cpu, long group, long flags)',
);
const ioctl = libc.func('int ioctl(int fd, unsigned long request, long argument)');
const ioctlInto = libc.func('int ioctl(int fd, unsigned long request, void *result)');

function encode(attributes: EventAttributes): Uint8Array {
  let flags = BigInt(attributes.precise ?? 0) << PRECISE_SHIFT;
  for (const [name, bit] of Object.entries(FLAG_BITS)) {
    if (attributes.flags[name as keyof typeof FLAG_BITS]) flags |= 1n << BigInt(bit);
  }
  const bytes = new Uint8Array(ATTRIBUTE_BYTES);
  const view = viewOf(bytes);
  view.setUint32(0, attributes.type, true);
  view.setUint32(4, ATTRIBUTE_BYTES, true);
  view.setBigUint64(8, attributes.config, true);
  view.setUint32(16, attributes.rate ?? 0, true);
  view.setUint32(24, attributes.sampleType ?? 0, true);
  view.setUint32(32, attributes.readFormat ?? 0, true);
  view.setBigUint64(40, flags, true);
  view.setInt32(92, CLOCK_MONOTONIC, true);
  return bytes;
}

/** Returns a descriptor for `fs.closeSync`, or throws a SystemError. A `cpu` of -1 follows the thread everywhere. */
export function openEvent(attributes: EventAttributes, tid: number, cpu: number): number {
  const result = perfEventOpen(SYS_PERF_EVENT_OPEN, encode(attributes), tid, cpu, -1, FLAG_FD_CLOEXEC);
  return checked('perf_event_open', result);
}

/** Also switches the copies that threads and children have inherited. */
export function enableEvent(fd: number, on: boolean): void {
  checked('ioctl', ioctl(fd, on ? IOC_ENABLE : IOC_DISABLE, 0));
}

/** Sends an event's records to the ring of another event on the same CPU. */
export function redirectEvent(fd: number, ringFd: number): void {
  checked('ioctl', ioctl(fd, IOC_SET_OUTPUT, ringFd));
}

/** The id that the event's records carry. */
export function eventId(fd: number): number {
  const id = new Uint8Array(8);
  checked('ioctl', ioctlInto(fd, IOC_ID, id));
  return uint64At(viewOf(id), 0);
}

/** The count, followed by the values that `readFormat` asked for, in the order of their bits. */
export function readEvent(fd: number): number[] {
  const view = new DataView(new ArrayBuffer(40));
  const length = readSync(fd, view);
  return Array.from({ length: length / 8 }, (_, index) => uint64At(view, index * 8));
}
