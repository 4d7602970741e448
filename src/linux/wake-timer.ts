import koffi from 'koffi';
import { viewOf } from '../model/address.ts';
import { checked, libc } from './libc.ts';

const SYS =
  process.arch === 'arm64'
    ? { gettid: 178, timerCreate: 107, timerSet: 110, timerDelete: 111 }
    : { gettid: 186, timerCreate: 222, timerSet: 223, timerDelete: 226 };
const CLOCK_MONOTONIC = 1;
const SIGEV_THREAD_ID = 4;
/** A real-time signal that neither Node nor the C library uses. */
const WAKE_SIGNAL = 60;
/** The signal may come just before the call that it should end, so it repeats. */
const REPEAT_NANOSECONDS = 1_000_000n;

const sigaction = libc.func('int sigaction(int signal, void *action, void *previous)');
const plainCall = libc.func('long syscall(long number, long argument)');
const createTimer = libc.func('long syscall(long number, long clock, void *event, void *id)');
const setTimer = libc.func('long syscall(long number, long id, long flags, void *time, void *previous)');

/** Ends the calling thread's blocking system call with EINTR. `waitpid` has no timeout of its own. */
export class WakeTimer {
  readonly #id: number;
  /** An `itimerspec`: the interval, then the delay, each as seconds and nanoseconds. */
  readonly #time = new BigInt64Array(new ArrayBuffer(32));

  constructor() {
    // The handler only has to exist, and JavaScript cannot run in one, so a harmless C function stands in.
    const action = new Uint8Array(152);
    viewOf(action).setBigUint64(0, koffi.address(libc.symbol('getppid')), true);
    checked('sigaction', sigaction(WAKE_SIGNAL, action, null));

    const event = new Int32Array(16);
    event.set([WAKE_SIGNAL, SIGEV_THREAD_ID, plainCall(SYS.gettid, 0)], 2);
    const id = new Int32Array(1);
    checked('timer_create', createTimer(SYS.timerCreate, CLOCK_MONOTONIC, event, id));
    this.#id = id[0]!;
    this.#time[1] = REPEAT_NANOSECONDS;
  }

  /** `nanoseconds` is under a second. */
  wakeIn(nanoseconds: number): void {
    this.#time[3] = BigInt(Math.max(1, Math.round(nanoseconds)));
    setTimer(SYS.timerSet, this.#id, 0, this.#time, null);
  }

  close(): void {
    plainCall(SYS.timerDelete, this.#id);
  }
}
