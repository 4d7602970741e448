import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_TIMEOUT_SECONDS } from '../harnesses/listing.ts';
import type { Message } from '../harnesses/messages.ts';
import { OutputTail, tailOf } from '../harnesses/output-tail.ts';
import { GRACE_MILLISECONDS } from '../harnesses/tool.ts';
import { now } from '../model/address.ts';
import type { Exit, Recording } from '../record/types.ts';
import type { Measurement } from './measurement.ts';
import type { PreparedBenchmark } from './prepare.ts';
import type { ProbePipes } from './probe-pipes.ts';

export interface Supervision {
  /** Ends the case early; what was measured until then still counts. */
  signal?: AbortSignal;
  onProgress?(stage: string, secondsLeft: number | null): void;
}

const TICK_MILLISECONDS = 250;

function failureOf({ code, signal }: Exit, iterations: number, output: string): string | null {
  if (code === 0 && iterations > 0) return null;
  const cause = signal
    ? `was ended by ${signal}`
    : code
      ? `exited with code ${code}`
      : 'ended before it measured anything';
  return `Its process ${cause}.\n${output}`.trim();
}

/** Feeds a running case's messages to its measurement until its processes are gone. Returns why it failed, or null. */
export async function supervise(
  benchmark: PreparedBenchmark,
  recording: Recording,
  pipes: ProbePipes,
  measurement: Measurement,
  { signal, onProgress }: Supervision,
): Promise<string | null> {
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = benchmark.options;
  let progress = { stage: 'set-up', at: now(), secondsLeft: null as number | null };
  const receive = (message: Message): void => {
    measurement.receive(message);
    if (message.type !== 'stage' && message.type !== 'begin') return;
    const stage = message.type === 'stage' ? message.stage : 'measuring';
    progress = { stage, at: now(), secondsLeft: message.secondsLeft ?? null };
  };

  const tail = new OutputTail(benchmark.routineOutput);
  const reading = [pipes.listen(receive)];
  for (const stream of [recording.stdout!, recording.stderr!]) {
    const lines = createInterface(stream).on('line', (line) => {
      tail.add(line);
      benchmark.options.onOutput?.(line);
      const message = benchmark.readLine?.(line);
      if (message) receive(message);
    });
    reading.push(new Promise((done) => lines.on('close', done)));
  }

  const { promise: cutShort, stop } = watch(signal, () => {
    const { stage, at, secondsLeft } = progress;
    const silence = (now() - at) / 1e9;
    onProgress?.(stage, secondsLeft === null ? null : Math.max(0, secondsLeft - silence));
    return silence > timeoutSeconds + (secondsLeft ?? 0);
  });
  let ending: Exit | 'hung' | 'interrupted';
  let endedAt: number;
  try {
    // Reading ends this early only by throwing.
    ending = await Promise.race([recording.exited, cutShort, reading[0]!.then(() => recording.exited)]);
  } finally {
    endedAt = now();
    stop();
    recording.kill('SIGTERM');
    await Promise.race([recording.exited, sleep(GRACE_MILLISECONDS, null, { ref: false })]);
    recording.kill('SIGKILL');
    await recording.exited;
    pipes.end();
  }
  // A process that left its group may still hold the pipes.
  await Promise.race([Promise.all(reading), sleep(GRACE_MILLISECONDS, null, { ref: false })]);
  for (const stream of [recording.stdout!, recording.stderr!]) stream.destroy();

  // A terminal's Ctrl-C also reaches the benchmark, which may be seen to end first.
  const interrupted = ending === 'interrupted' || signal?.aborted === true;
  measurement.finish(interrupted ? endedAt : null);
  if (interrupted) return null;
  if (ending === 'hung') {
    return `It made no progress for ${timeoutSeconds} s (${progress.stage}), and was ended. If it needs longer, raise --timeout.`;
  }
  if (measurement.failure) return tailOf(measurement.failure);
  return failureOf(ending as Exit, measurement.iterations.length, tail.toString());
}

/** Resolves on an abort, or when `isHung`, which is called a few times a second, says so. */
function watch(
  signal: AbortSignal | undefined,
  isHung: () => boolean,
): { promise: Promise<'hung' | 'interrupted'>; stop(): void } {
  let timer: NodeJS.Timeout;
  let interrupt: () => void;
  const promise = new Promise<'hung' | 'interrupted'>((resolve) => {
    interrupt = () => resolve('interrupted');
    timer = setInterval(() => isHung() && resolve('hung'), TICK_MILLISECONDS);
    signal?.addEventListener('abort', interrupt);
    if (signal?.aborted) interrupt();
  });
  return {
    promise,
    stop(): void {
      clearInterval(timer);
      signal?.removeEventListener('abort', interrupt);
    },
  };
}
