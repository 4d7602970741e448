import { threadName } from '../linux/processes.ts';
import { now } from '../model/address.ts';
import type { Profile } from '../model/profile.ts';
import { commandName } from './command-name.ts';
import { isInForeground } from './process-group.ts';
import { startRecording } from './recording.ts';
import type { Exit, Launch, Recording, SamplingOptions } from './types.ts';

export interface RecordProgress {
  stage: 'delay' | 'sampling' | 'done';
  seconds: number;
  samples: number;
}

export interface RecordOptions extends SamplingOptions {
  cwd?: string;
  /** Default: this process's. */
  env?: NodeJS.ProcessEnv;
  /** Where the program's standard output goes. Default: `inherit`. */
  output?: 'inherit' | 'stderr';
  /** Seconds to let pass before samples are kept. */
  delay?: number;
  /** Seconds for which samples are kept. A launched program still runs to its end, unless `stop` is set. */
  duration?: number;
  stop?: boolean;
  /** Ends the recording early, and with it a launched program. The reason may name the signal to pass on. */
  signal?: AbortSignal;
  onProgress?(progress: RecordProgress): void;
}

export interface RecordResult {
  profile: Profile;
  /** How the program ended by itself; null if it was attached to, interrupted or stopped. */
  exit: Exit | null;
}

const PROGRESS_MILLISECONDS = 100;
const TERMINATE_AFTER_MILLISECONDS = 2000;
const KILL_AFTER_MILLISECONDS = 10_000;
/** With fewer samples, a share of 10% could as well be 5% or 15%. */
const FEW_SAMPLES = 100;
/** Node runs a longer timer at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

function notesOn({ events: [event] }: Profile, { delay = 0 }: RecordOptions, seconds: number): string[] {
  const samples = event!.samples!;
  if (delay > 0 && seconds <= delay) {
    return [
      `The recording ended after ${seconds.toFixed(2)} s, before the delay of ${delay} s. Use a shorter --delay.`,
    ];
  }
  if (samples >= FEW_SAMPLES) return [];
  const count =
    samples === 0 ? 'No samples were taken' : `Only ${samples} sample${samples === 1 ? ' was' : 's were'} taken`;
  return [
    `${count}: the run was too short, or too idle, for its shares to mean anything. ` +
      'Give the program a second or more of work, or raise --frequency.',
  ];
}

/** Asks the program to end, and insists more and more. */
async function endProgram(recording: Recording, reason: unknown): Promise<void> {
  const signal = typeof reason === 'string' && reason.startsWith('SIG') ? (reason as NodeJS.Signals) : 'SIGTERM';
  // The terminal has already sent its Ctrl-C to the program, which may take a second one as an order to quit at once.
  if (signal !== 'SIGINT' || !isInForeground()) recording.kill(signal);
  const timers = [
    setTimeout(() => recording.kill('SIGTERM'), TERMINATE_AFTER_MILLISECONDS),
    setTimeout(() => recording.kill('SIGKILL'), KILL_AFTER_MILLISECONDS),
  ];
  await recording.exited;
  for (const timer of timers) clearTimeout(timer);
  recording.kill('SIGTERM');
}

/** Profiles a command, or the running process with the given id. */
export async function record(target: readonly string[] | number, options: RecordOptions = {}): Promise<RecordResult> {
  const { delay = 0, duration = Number.POSITIVE_INFINITY, env = process.env, signal } = options;
  const attached = typeof target === 'number';
  const launch = (variables: NodeJS.ProcessEnv): Launch => ({
    command: target as string[],
    env: { ...env, ...variables },
    cwd: options.cwd,
    output: options.output ?? 'inherit',
  });
  const recording = await startRecording({
    ...options,
    target: attached ? target : ({ variables }) => launch(variables),
    sampling: delay === 0,
  });
  const name = attached ? `${threadName(target, target)} ${target}` : commandName(target, options.cwd);

  const { startedAt } = recording;
  const elapsed = (): number => (now() - startedAt) / 1e9;
  const end = startedAt + (delay + duration) * 1e9;
  recording.keep({ pid: null, start: delay === 0 && !attached ? 0 : startedAt + delay * 1e9, end, label: 0 });
  recording.decide(Number.POSITIVE_INFINITY);

  const cutShort = new AbortController();
  const abort = (): void => cutShort.abort(signal?.reason);
  const aborted = new Promise<null>((resolve) => cutShort.signal.addEventListener('abort', () => resolve(null)));
  signal?.addEventListener('abort', abort);
  if (signal?.aborted) abort();
  const after = (seconds: number, act: () => void): NodeJS.Timeout =>
    setTimeout(act, Math.min(Math.max(0, seconds - elapsed()) * 1000, LONGEST_TIMER));
  const timers = [
    after(delay, () => recording.setSampling(true)),
    after(delay + duration, () => {
      if (now() < end - 1e9) return;
      recording.setSampling(false);
      if (attached || options.stop) cutShort.abort();
    }),
    setInterval(() => {
      const seconds = elapsed();
      const stage = seconds < delay ? 'delay' : seconds < delay + duration ? 'sampling' : 'done';
      options.onProgress?.({ stage, seconds, samples: recording.samples });
    }, PROGRESS_MILLISECONDS),
  ];

  const exit = await Promise.race([aborted, recording.exited]);
  const seconds = elapsed();
  for (const timer of timers) clearTimeout(timer);
  signal?.removeEventListener('abort', abort);
  if (!exit && !attached) {
    recording.setSampling(false);
    await endProgram(recording, cutShort.signal.reason);
  }
  const profile = (await recording.finish()).profile({ name, label: 0 });
  profile.durationNs = Math.max(0, Math.min(seconds - delay, duration)) * 1e9;
  profile.notes.unshift(...notesOn(profile, options, seconds));
  return { profile, exit: attached ? null : exit };
}
