// The thread that traces. When it ends, for whatever reason, the kernel lets every traced thread run on.
import { constants } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { SystemError } from '../../linux/libc.ts';
import { type WaitResult, waitForTracee } from '../../linux/ptrace.ts';
import { WakeTimer } from '../../linux/wake-timer.ts';
import { now } from '../../model/address.ts';
import type { Exit } from '../types.ts';
import { CONTROL, type SinkCall, type TracerMessage, type TracerSetup } from './protocol.ts';
import { TracedTree } from './traced-tree.ts';

const FLUSH_INTERVAL = 5e6;
/** A tick that is this late shows that the tracer had to wait for a CPU. */
const STARVED_AFTER = 10e6;

const { pid, frequency, control } = workerData as TracerSetup;
const calls: SinkCall[] = [];
const interval = 1e9 / frequency;
const tree = new TracedTree(interval, (call) => calls.push(call));

function post(message: TracerMessage): void {
  parentPort!.postMessage(message);
}

function flush(): void {
  post({ kind: 'calls', calls: calls.splice(0), until: now() });
}

function exitOf({ signal, code }: WaitResult & { stopped: false }): Exit {
  if (signal === 0) return { code, signal: null };
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  return name ? { code: null, signal: name as NodeJS.Signals } : { code: 128 + signal, signal: null };
}

function trace(timer: WakeTimer): void {
  let sampling = false;
  let [nextTick, nextFlush] = [0, 0];
  while (Atomics.load(control, CONTROL.stop) === 0) {
    const wanted = Atomics.load(control, CONTROL.sampling) === 1;
    if (wanted && !sampling) tree.forgetCpuTime();
    sampling = wanted;

    if (sampling && now() >= nextTick) {
      if (now() > nextTick + STARVED_AFTER) tree.interruptAllAwake(now());
      else tree.interruptRunningThreads(now());
      // The jitter keeps the samples from falling into step with the program's own rhythm.
      nextTick = now() + (0.5 + Math.random()) * interval;
    }
    if (now() >= nextFlush) {
      tree.readDueMappings(now());
      flush();
      nextFlush = now() + FLUSH_INTERVAL;
    }
    timer.wakeIn(Math.min(nextFlush, sampling ? nextTick : Number.POSITIVE_INFINITY) - now());

    for (let change = waitForTracee(true); change; change = now() < nextFlush ? waitForTracee(false) : null) {
      if (change === 'no tracees') return;
      tree.handle(change, sampling);
      if (change.tid === pid && !change.stopped) post({ kind: 'exited', exit: exitOf(change) });
    }
  }
}

const timer = new WakeTimer();
try {
  tree.seizeProcess(pid);
  post({ kind: 'tracing' });
  trace(timer);
  flush();
} catch (error) {
  if (!(error instanceof SystemError)) throw error;
  post({ kind: 'refused', code: error.code });
} finally {
  timer.close();
  tree.close();
}
