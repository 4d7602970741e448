import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from '../harnesses/harness.ts';
import { PROBE_VARIABLE } from '../harnesses/messages.ts';
import { blankProfile } from '../model/blank.ts';
import { HotasmError } from '../model/errors.ts';
import type { Profile } from '../model/profile.ts';
import { startRecording } from '../record/recording.ts';
import type { Recorded, Recording, SamplingOptions } from '../record/types.ts';
import { figuresOf } from './figures.ts';
import { MEASURED, Measurement } from './measurement.ts';
import type { BenchmarkCase, PreparedBenchmark } from './prepare.ts';
import { openProbePipes } from './probe-pipes.ts';
import { type Supervision, supervise } from './supervise.ts';

export interface RunCaseOptions extends Supervision {
  /** Null only times the case; its profile then has no functions. */
  sampling: SamplingOptions | null;
  /** One of many runs: a single process whatever the user's forks or launches, and shorter default iterations. */
  brief?: boolean;
}

export interface CaseOutcome {
  /** Null when no measured iteration finished. A case that failed after some has both a profile and a failure. */
  profile: Profile | null;
  failure: string | null;
}

/** Only these events' samples fall in proportion to time. */
const TIME_EVENT = /^((cpu-|ref-)?cycles|(cpu|task)-clock)\b/;
const FEW_SAMPLES = 100;

function launch(
  benchmark: PreparedBenchmark,
  { command, env: harnessEnv, cwd }: Command,
  folder: string,
  { sampling }: RunCaseOptions,
): Promise<Recording> {
  // Whatever a killed runtime leaves in its temporary folder goes with ours.
  const TMPDIR = join(folder, 't');
  mkdirSync(TMPDIR);
  const env = { ...process.env, TMPDIR, ...benchmark.options.env, ...harnessEnv, [PROBE_VARIABLE]: folder };
  return startRecording({
    ...sampling,
    sourceRoots: [...(sampling?.sourceRoots ?? []), ...benchmark.sourceRoots],
    env,
    cwd,
    sampling: false,
    target: ({ variables }) => ({ command, env: { ...env, ...variables }, cwd, output: 'pipe' }),
  });
}

function profileOf(
  { harness }: PreparedBenchmark,
  { name, method, parameters, dropsOutliers }: BenchmarkCase,
  sampling: SamplingOptions | null,
  measurement: Measurement,
  recorded: Recorded,
  kernelSampled: boolean,
): Profile {
  const { figures, notes } = figuresOf(measurement, { dropsOutliers, kernelSampled });
  const benchmark = { harness, method, parameters, ...figures };
  if (!sampling) return { ...blankProfile(name, 'run'), benchmark, notes };

  const { timing, offCpuNsPerOp, unsampledKernelNsPerOp } = figures;
  const sharesTime = timing && TIME_EVENT.test(sampling.events?.[0] ?? 'cycles');
  const nsPerOp = sharesTime ? timing.rawNsPerOp! - (offCpuNsPerOp ?? 0) - (unsampledKernelNsPerOp ?? 0) : null;
  const threads = measurement.sampledThreads;
  const profile = recorded.profile({
    name,
    label: MEASURED,
    measured: { isMeasured: ({ tid }) => threads.size === 0 || threads.has(tid), nsPerOp },
  });
  const samples = profile.events[0]!.samples!;
  if (samples < FEW_SAMPLES) {
    const idle = timing && (offCpuNsPerOp ?? 0) > 0.9 * timing.rawNsPerOp!;
    notes.push(
      `The measured iterations gave ${samples} sample${samples === 1 ? '' : 's'}, too few for the shares to mean ` +
        `much. ${idle ? 'Nearly all of the time is off the CPU.' : 'Run more or longer iterations, or raise --frequency.'}`,
    );
  }
  return { ...profile, benchmark, notes: [...notes, ...profile.notes] };
}

/** Runs one case in a fresh process, under the recorder. */
export async function runCase(
  benchmark: PreparedBenchmark,
  benchmarkCase: BenchmarkCase,
  options: RunCaseOptions,
): Promise<CaseOutcome> {
  const { startCounting } = await import('../record/counters.ts');
  const folder = mkdtempSync(join(benchmark.folder, 'c'));
  try {
    let command: Command;
    try {
      command = await benchmark.command(benchmarkCase, { folder, brief: options.brief ?? false });
    } catch (error) {
      if (options.signal?.aborted) return { profile: null, failure: null };
      if (error instanceof HotasmError) return { profile: null, failure: error.message };
      throw error;
    }
    const pipes = await openProbePipes(folder);
    const recording = await launch(benchmark, command, folder, options).catch((error) => {
      pipes.end();
      throw error;
    });
    const measurement = new Measurement({ recording: options.sampling && recording, startCounting });
    let failure: string | null;
    let recorded: Recorded;
    try {
      failure = await supervise(benchmark, recording, pipes, measurement, options);
    } finally {
      recorded = await recording.finish();
    }
    if (measurement.iterations.length === 0) return { profile: null, failure };
    const { kernelSampled } = recording;
    return {
      profile: profileOf(benchmark, benchmarkCase, options.sampling, measurement, recorded, kernelSampled),
      failure,
    };
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
