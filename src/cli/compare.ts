import type { Command } from 'commander';
import { DEFAULT_BUDGET_SECONDS } from '../compare/statistics/schedule.ts';
import type { Contender, ExperimentProgress } from '../experiment/compare/index.ts';
import { bothSides, SIDES, type Sides } from '../model/comparison.ts';
import { HotasmError } from '../model/errors.ts';
import { addBenchmarkOptions, type BenchmarkFlags, prepareOptionsOf } from './benchmark-options.ts';
import { addVerdictOptions, applyGate, type VerdictFlags } from './gate.ts';
import { untilInterrupted } from './interrupt.ts';
import { tell } from './messages.ts';
import {
  addLookupOptions,
  addOutputOptions,
  addSamplingOptions,
  collect,
  numberBetween,
  type OutputFlags,
  type SamplingFlags,
  samplingOptionsOf,
} from './options.ts';
import { ProgressLine } from './progress.ts';

interface CompareFlags extends BenchmarkFlags, OutputFlags, SamplingFlags, VerdictFlags, Partial<Sides<string[]>> {
  setup?: string;
  budget?: number;
  save?: string;
}

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .summary('run two versions of a benchmark in turns, and give a verdict and a diff')
    .description('Run two benchmarks, or one under two variants, in turns until it is clear which is faster.')
    .usage('<benchmark> [<new-benchmark>] [--base <variant>]... [--new <variant>]... [-- <harness arguments>]')
    .argument('<benchmark...>', 'one or two files that run takes')
    .optionsGroup('Sides:')
    .option(
      '--base <variant>',
      'git:<ref>, env:<NAME>=<value>, runtime:<path>, arg:<runtime flag> or case:<glob> (repeatable)',
      collect,
    )
    .option('--new <variant>', 'the same, for the new side', collect)
    .option('--setup <command>', "readies a git ref's checkout; default: install its npm packages");
  addVerdictOptions(command).option(
    '--budget <s>',
    `the time that one case may take, once it has an interval; default: ${DEFAULT_BUDGET_SECONDS}`,
    numberBetween(0, 86_400),
  );
  addOutputOptions(addSamplingOptions(addBenchmarkOptions(command)), 'comparison');
  command.option('--save <name>', 'keep the profiles, as <name>-base.hotasm and <name>-new.hotasm');
  addLookupOptions(command).action(compare);
}

function showProgress(line: ProgressLine, { side, case: current, stage }: ExperimentProgress): void {
  if (!current) return void line.show(`${side} · ${stage}`);
  const count = current.of > 1 ? `[${current.number}/${current.of}] ` : '';
  const soFar = current.ratio ? ` · ${current.ratio.value.toFixed(3)}× so far` : '';
  line.show(`${count}${current.name} · round ${current.round}${soFar}`, `${side} · ${stage}`);
}

async function runAndReport(
  contenders: Sides<Contender>,
  harnessArguments: string[],
  flags: CompareFlags,
  signal: AbortSignal,
): Promise<void> {
  const [{ Output }, { requireSavable, saveProfile }, { compareBenchmarks }, { requireChange }] = await Promise.all([
    import('./output.ts'),
    import('./save.ts'),
    import('../experiment/compare/index.ts'),
    import('../view/diff/selection.ts'),
  ]);
  let output = new Output(flags, 'comparison', [contenders.base.path, contenders.new.path]);
  const stem = flags.save?.replace(/\.hotasm$/, '');
  if (stem !== undefined) for (const side of SIDES) requireSavable(`${stem}-${side}.hotasm`);
  const line = new ProgressLine();
  const { comparison, reports } = await compareBenchmarks(contenders.base, contenders.new, {
    ...samplingOptionsOf(flags),
    ...prepareOptionsOf(flags),
    filter: flags.filter,
    setup: flags.setup,
    marginPercent: flags.margin,
    gatePercent: flags.failIfSlower,
    budgetSeconds: flags.budget,
    harnessArguments,
    signal,
    onProgress: (progress) => showProgress(line, progress),
  }).finally(() => line.clear());
  const { pairs, failures } = comparison;
  if (pairs.length + failures.length === 0) return;
  try {
    requireChange(comparison, { function: flags.function ?? null, all: false });
  } catch (error) {
    // The verdict took minutes, and nothing else keeps it.
    tell(`${(error as Error).message}\nThe report leaves out --function.`);
    output = new Output({ ...flags, function: undefined }, 'comparison');
  }
  try {
    await output.comparison(comparison);
  } finally {
    if (stem !== undefined) for (const side of SIDES) await saveProfile(reports[side], `${stem}-${side}.hotasm`, stem);
  }
  if (failures.length > 0) {
    // A text report on the terminal has just shown the causes.
    const shown = output.format === 'text' && !flags.out;
    const lines = failures.map(({ name, side, message }) => `${name} failed in ${side}${shown ? '.' : `: ${message}`}`);
    throw new HotasmError('failure', lines.join('\n'));
  }
  if (!signal.aborted) applyGate(comparison, flags.failIfSlower);
}

async function compare(operands: string[], flags: CompareFlags): Promise<void> {
  const dashes = process.argv.indexOf('--');
  const harnessArguments = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  const [basePath, newPath = basePath, extra] = operands.slice(0, operands.length - harnessArguments.length);
  if (basePath === undefined || extra !== undefined) {
    throw new HotasmError('input', 'Give one benchmark or two. Arguments for their harness go after --.');
  }
  if (flags.setup !== undefined && !SIDES.some((side) => flags[side]?.some((variant) => variant.startsWith('git:')))) {
    throw new HotasmError('input', '--setup readies the checkout of a git ref. Add --base git:<ref>, or leave it out.');
  }
  const paths = { base: basePath, new: newPath! };
  const contenders = bothSides((side) => ({ path: paths[side], variants: flags[side] }));
  if (basePath === newPath && !flags.base && !flags.new) {
    tell(
      'The sides are alike, so this measures the noise. Tell them apart with --base or --new, as in --base git:HEAD.',
    );
  }
  await untilInterrupted((signal) => runAndReport(contenders, harnessArguments, flags, signal));
}
