import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Figure,
  faster,
  hotasm,
  input,
  inputs,
  inTurns,
  median,
  memory,
  type Row,
  run,
  scaling,
  withMemory,
} from '../measure.ts';
import { jitdumpVariables, perfRecord, perfSteps } from '../perf.ts';
import { busyCompiler, busyServer } from '../programs.ts';

const FREQUENCY = 50_000;
// At this rate perf loses samples, and more when it waits for the disk. Each figure states its real count.
const MILLION_SECONDS = 22;
const TEN_MILLION_SECONDS = 260;

const PROGRAMS = { server: busyServer, compiler: busyCompiler };
type Program = keyof typeof PROGRAMS;

interface Recording {
  file: string;
  dumps: string;
}

interface Cost {
  seconds: number;
  megabytes: number;
}

/** A real recording with stacks. The jitdump stays at the path that the recording names. */
function recording(program: Program, seconds: number): Recording {
  const dumps = join(inputs, `dumps-${program}-${seconds}`);
  const command = ['nice', '-n', '19', ...PROGRAMS[program](seconds)];
  const folder = input(`perf-data-${program}-${seconds}`, (made) => {
    rmSync(dumps, { recursive: true, force: true });
    mkdirSync(dumps);
    run(perfRecord(command, FREQUENCY, join(made, 'perf.data')), { cwd: dumps, env: jitdumpVariables(dumps) });
  });
  return { file: join(folder, 'perf.data'), dumps };
}

function titleOf(program: Program, { file }: Recording): string {
  const statistics = execFileSync('perf', ['report', '--stats', '-i', file], { encoding: 'utf8' });
  const millions = Number(/SAMPLE events: +(\d+)/.exec(statistics)![1]) / 1e6;
  return `perf.data of the ${program}, ${millions.toFixed(1)} million samples`;
}

function perfSeconds({ file, dumps }: Recording): number {
  const seconds = perfSteps(file, ['inject', 'report', 'annotate']);
  // perf inject leaves a library for each function beside the dump.
  for (const name of readdirSync(dumps)) if (name.endsWith('.so')) rmSync(join(dumps, name));
  return seconds;
}

function middle(runs: readonly Cost[]): Cost {
  return { seconds: median(runs.map((cost) => cost.seconds)), megabytes: median(runs.map((cost) => cost.megabytes)) };
}

function* againstPeers(program: Program, rounds: number): Generator<Figure> {
  const made = recording(program, MILLION_SECONDS);
  const runs = inTurns(rounds, {
    ours: (): Cost => withMemory(hotasm('report', made.file)),
    samply: () => ({ seconds: run(['samply', 'import', '--save-only', made.file]).seconds, megabytes: 0 }),
    perf: () => ({ seconds: perfSeconds(made), megabytes: 0 }),
  });
  const [work, ours] = [titleOf(program, made), middle(runs.ours)];
  yield faster(work, ours.seconds, 'perf', middle(runs.perf).seconds, 5);
  yield faster(work, ours.seconds, 'samply', middle(runs.samply).seconds, 3);
  yield memory(work, ours.megabytes, 200);
}

function* againstTenth(program: Program, rounds: number): Generator<Figure> {
  const [tenth, whole] = [recording(program, MILLION_SECONDS), recording(program, TEN_MILLION_SECONDS)];
  const runs = inTurns(rounds, {
    small: () => withMemory(hotasm('report', tenth.file)),
    large: () => withMemory(hotasm('report', whole.file)),
  });
  const [work, small, large] = [titleOf(program, whole), middle(runs.small), middle(runs.large)];
  yield scaling(work, large.seconds, small.seconds, 11);
  yield memory(work, large.megabytes, 2 * small.megabytes, `a tenth: ${Math.round(small.megabytes)} MB`);
}

export const perfData: Row = {
  needs: ['perf', 'objdump', 'samply'],
  *measure(rounds): Generator<Figure> {
    yield* againstPeers('server', rounds);
    yield* againstPeers('compiler', rounds);
    yield* againstTenth('compiler', rounds);
  },
};
