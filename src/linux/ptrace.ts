import koffi from 'koffi';
import { type Address, addressAt } from '../model/address.ts';
import { checked, libc } from './libc.ts';

const REQUEST = { cont: 7, getRegisters: 0x4204, seize: 0x4206, interrupt: 0x4207, listen: 0x4208 } as const;
/** Follow forks, vforks and threads, and stop at exec and exit. */
const SEIZE_OPTIONS = 0x2 | 0x4 | 0x8 | 0x10 | 0x40;
const NT_PRSTATUS = 1;
const WNOHANG = 1;
/** Threads as well as processes, and only those that the calling thread traces. */
const WAIT_OWN_TRACEES = 0x4000_0000 | 0x2000_0000;

export const PTRACE_EVENT = { none: 0, exec: 4, exit: 6, stop: 128 } as const;

const ptrace = libc.func('long ptrace(int request, int tid, long address, long data)');
const ptraceInto = libc.func('long ptrace(int request, int tid, long address, void *data)');
const waitpid = libc.func('int waitpid(int pid, void *status, int options)');

/** Traces a thread without stopping it, until the calling thread ends. Throws a SystemError. */
export function seize(tid: number): void {
  checked('ptrace', ptrace(REQUEST.seize, tid, 0, SEIZE_OPTIONS));
}

// These fail only for a thread that has just been killed, which the next wait reports.

export function interrupt(tid: number): void {
  ptrace(REQUEST.interrupt, tid, 0, 0);
}

export function resume(tid: number, signal: number): void {
  ptrace(REQUEST.cont, tid, 0, signal);
}

/** Leaves a thread stopped by job control, as it would be without a tracer, until SIGCONT. */
export function listen(tid: number): void {
  ptrace(REQUEST.listen, tid, 0, 0);
}

export type WaitResult =
  | { tid: number; stopped: true; signal: number; event: number }
  | { tid: number; stopped: false; signal: number; code: number };

const status = new Int32Array(new ArrayBuffer(4));

/** The next change of a traced thread; null when a signal ends the wait, or when there is none and `block` is false. */
export function waitForTracee(block: boolean): WaitResult | 'no tracees' | null {
  const tid: number = waitpid(-1, status, WAIT_OWN_TRACEES | (block ? 0 : WNOHANG));
  if (tid <= 0) return tid < 0 && koffi.errno() === koffi.os.errno.ECHILD ? 'no tracees' : null;
  const word = status[0]!;
  return (word & 0xff) === 0x7f
    ? { tid, stopped: true, signal: (word >> 8) & 0xff, event: word >> 16 }
    : { tid, stopped: false, signal: word & 0x7f, code: (word >> 8) & 0xff };
}

/** Indices into `user_regs_struct`, and its length. */
const LAYOUT =
  process.arch === 'arm64'
    ? { frame: 29, stack: 31, instruction: 32, count: 34 }
    : { frame: 4, stack: 19, instruction: 16, count: 27 };

const registerMemory: bigint = koffi.alloc('uint64_t', LAYOUT.count);
const registerView = new DataView(koffi.view(registerMemory, 8 * LAYOUT.count));
const registerVector = new BigUint64Array(new ArrayBuffer(16));

export interface Registers {
  instruction: Address;
  frame: Address;
  stack: Address;
}

/** Of a stopped thread; null for one that is gone or runs 32-bit code. */
export function readRegisters(tid: number): Registers | null {
  const size = BigInt(8 * LAYOUT.count);
  registerVector.set([registerMemory, size]);
  if (ptraceInto(REQUEST.getRegisters, tid, NT_PRSTATUS, registerVector) !== 0 || registerVector[1] !== size)
    return null;
  const at = (index: number): Address => addressAt(registerView, 8 * index);
  return { instruction: at(LAYOUT.instruction), frame: at(LAYOUT.frame), stack: at(LAYOUT.stack) };
}
