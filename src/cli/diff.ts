import { basename } from 'node:path';
import type { Command } from 'commander';
import { HotasmError } from '../model/errors.ts';
import { withoutHome } from '../model/home.ts';
import { addVerdictOptions, applyGate, type VerdictFlags } from './gate.ts';
import { tell } from './messages.ts';
import { addLookupOptions, addOutputOptions, importOptionsOf, type LookupFlags, type OutputFlags } from './options.ts';
import { filtered } from './report.ts';

interface DiffFlags extends OutputFlags, LookupFlags, VerdictFlags {
  filter?: string;
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command('diff')
    .summary('show what changed in the code between two profiles, and what it cost')
    .description('Compare two saved profiles, perf.data files, or perf annotate or JMH perfasm texts.')
    .argument('<base-file>', 'anything that report opens; "-" is standard input')
    .argument('<new-file>')
    .option('--filter <glob>', 'only the benchmarks whose name matches');
  addLookupOptions(addOutputOptions(addVerdictOptions(command), 'comparison')).action(diff);
}

async function diff(baseFile: string, newFile: string, flags: DiffFlags): Promise<void> {
  if (baseFile === '-' && newFile === '-') {
    throw new HotasmError('input', 'Standard input holds one side only. Give a file for the other.');
  }
  const [{ Output }, { openReport }, { compareReports }] = await Promise.all([
    import('./output.ts'),
    import('../importers/index.ts'),
    import('../compare/index.ts'),
  ]);
  const output = new Output(flags, 'comparison', [baseFile, newFile]);
  const open = async (file: string): ReturnType<typeof openReport> => {
    const report = await openReport(file, importOptionsOf(flags));
    return flags.filter === undefined ? report : filtered(report, flags.filter);
  };
  const label = basename(baseFile) === basename(newFile) ? withoutHome : basename;
  const comparison = compareReports(await open(baseFile), await open(newFile), {
    labels: { base: label(baseFile), new: label(newFile) },
    marginPercent: flags.margin,
  });
  await output.comparison(comparison);
  if (comparison.pairs.every((pair) => !pair.base || !pair.new)) {
    tell('The files have no case of the same name. A --filter that leaves one case in each pairs those two.');
  }
  applyGate(comparison, flags.failIfSlower);
}
