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
import { typescriptCompiler } from '../programs.ts';

const FREQUENCY = 50_000;

/** Runs the compiler in one process, again and again, until that has used the given CPU time. */
const REPEAT = `
const [seconds, tsc, ...words] = process.argv.slice(1);
const ts = require(tsc.replace('tsc.js', 'typescript.js'));
const { fileNames, options } = ts.parseCommandLine(words);
const used = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
while (used() < seconds) {
  const program = ts.createProgram(fileNames, options);
  ts.getPreEmitDiagnostics(program);
  program.emit(undefined, () => {});
}`;

/** A real recording with stacks. The jitdump stays at the path that the recording names. */
function recording(millions: number): { file: string; dumps: string } {
  const dumps = join(inputs, `dumps-${millions}`);
  const command = ['node', '-e', REPEAT, `${(millions * 1e6) / FREQUENCY}`, ...typescriptCompiler().slice(1)];
  const folder = input(`perf-data-${millions}`, (made) => {
    rmSync(dumps, { recursive: true, force: true });
    mkdirSync(dumps);
    run(perfRecord(command, FREQUENCY, join(made, 'perf.data')), { cwd: dumps, env: jitdumpVariables(dumps) });
  });
  return { file: join(folder, 'perf.data'), dumps };
}

function samplesIn(file: string): string {
  const statistics = execFileSync('perf', ['report', '--stats', '-i', file], { encoding: 'utf8' });
  return `perf.data of ${(Number(/SAMPLE events: +(\d+)/.exec(statistics)![1]) / 1e6).toFixed(1)} million samples`;
}

export const perfData: Row = {
  needs: ['perf', 'objdump', 'samply'],
  *measure(rounds): Generator<Figure> {
    const [small, large] = [recording(1), recording(10)];
    const peer = (seconds: number): { seconds: number; megabytes: number } => ({ seconds, megabytes: 0 });
    const results = inTurns(rounds, {
      small: () => withMemory(hotasm('report', small.file)),
      large: () => withMemory(hotasm('report', large.file)),
      samply: () => peer(run(['samply', 'import', '--save-only', small.file]).seconds),
      perf: () => {
        const seconds = perfSteps(small.file, ['inject', 'report', 'annotate']);
        // perf inject leaves a library for each function beside the dump.
        for (const name of readdirSync(small.dumps)) if (name.endsWith('.so')) rmSync(join(small.dumps, name));
        return peer(seconds);
      },
    });
    const time = (name: keyof typeof results): number => median(results[name].map(({ seconds }) => seconds));
    const size = (name: keyof typeof results): number => median(results[name].map(({ megabytes }) => megabytes));
    const [smallWork, largeWork] = [samplesIn(small.file), samplesIn(large.file)];
    yield faster(smallWork, time('small'), 'perf', time('perf'), 5);
    yield faster(smallWork, time('small'), 'samply', time('samply'), 3);
    yield memory(smallWork, size('small'), 200);
    yield scaling(largeWork, time('large'), time('small'), 11);
    yield memory(largeWork, size('large'), 2 * size('small'));
  },
};
