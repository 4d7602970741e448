import { basename, extname } from 'node:path';
import type { Command } from 'commander';
import type { RunOptions, RunProgress } from '../experiment/run-benchmark.ts';
import { HotasmError } from '../model/errors.ts';
import { printable, printableLines } from '../view/printable.ts';
import { addBenchmarkOptions, type BenchmarkFlags, prepareOptionsOf } from './benchmark-options.ts';
import { untilInterrupted } from './interrupt.ts';
import {
  addLookupOptions,
  addOutputOptions,
  addSamplingOptions,
  addSaveOption,
  type OutputFlags,
  type SamplingFlags,
  samplingOptionsOf,
} from './options.ts';
import { ProgressLine } from './progress.ts';

interface RunFlags extends BenchmarkFlags, OutputFlags, SamplingFlags {
  list?: boolean;
  verbose?: boolean;
  save?: string;
}

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .summary('time and profile a BenchmarkDotNet, JMH or JavaScript benchmark')
    .description('Run each case of a benchmark, and print its time and what each instruction costs, in ns/op.')
    .usage('<benchmark> [options] [-- <harness arguments>]')
    .argument('<benchmark>', 'a .cs, .csproj, .java or .jar file, or a JavaScript or TypeScript module')
    .argument('[harness arguments...]', "for the harness's own command line");
  addBenchmarkOptions(command)
    .option('--list', 'print the names of the cases, and run none')
    .option('--verbose', 'pass on what the harness and the benchmark print, to stderr');
  addLookupOptions(addSaveOption(addOutputOptions(addSamplingOptions(command), 'report'))).action(run);
}

function showProgress(line: ProgressLine, { case: current, stage, secondsLeft }: RunProgress): void {
  if (!current) return void line.show(stage);
  const count = current.of > 1 ? `[${current.number}/${current.of}] ` : '';
  const left = secondsLeft === null ? '' : `about ${Math.ceil(secondsLeft)} s left`;
  line.show(`${count}${current.name} · ${stage}`, left);
}

async function listCases(path: string, options: RunOptions): Promise<void> {
  const { prepareBenchmark, selectCases } = await import('../experiment/prepare.ts');
  const benchmark = await prepareBenchmark(path, options);
  benchmark.close();
  for (const { name } of selectCases(benchmark.cases, options.filter)) console.log(printable(name));
}

async function runAndReport(path: string, options: RunOptions, flags: RunFlags): Promise<void> {
  const [{ Output }, { reportAndSave, requireSavable }, { runBenchmark }] = await Promise.all([
    import('./output.ts'),
    import('./save.ts'),
    import('../experiment/run-benchmark.ts'),
  ]);
  const output = new Output(flags, 'report', [flags.save, path]);
  requireSavable(flags.save, [path]);
  const line = new ProgressLine();
  const report = await runBenchmark(path, {
    ...options,
    onProgress: (progress) => showProgress(line, progress),
    onOutput(text): void {
      if (!flags.verbose) return;
      line.clear();
      process.stderr.write(`${printableLines(text)}\n`);
    },
  }).finally(() => line.clear());
  const { profiles, failures } = report;
  if (profiles.length > 0) await reportAndSave(report, output, flags.save, basename(path, extname(path)));
  else if (failures.length > 0 && output.format !== 'text') await (await output.report(report)).written;
  if (failures.length === 0) return;
  // A text report on the terminal has just shown the causes.
  const shown = profiles.length > 0 && output.format === 'text' && !flags.out;
  const lines = failures.map(({ name, message }) => `${name} failed${shown ? '.' : `: ${message}`}`);
  throw new HotasmError('failure', lines.join('\n'));
}

async function run(path: string, harnessArguments: string[], flags: RunFlags): Promise<void> {
  if (harnessArguments.length > 0 && !process.argv.includes('--')) {
    throw new HotasmError('input', 'Give one benchmark. Arguments for its harness go after --.');
  }
  await untilInterrupted((signal) => {
    const { filter } = flags;
    const options = { ...samplingOptionsOf(flags), ...prepareOptionsOf(flags), filter, harnessArguments, signal };
    return flags.list ? listCases(path, options) : runAndReport(path, options, flags);
  });
}
