import type { Command } from 'commander';
import { HotasmError } from '../model/errors.ts';
import { caseMatcher } from '../model/glob.ts';
import type { Report } from '../model/profile.ts';
import { addLookupOptions, addOutputOptions, importOptionsOf, type LookupFlags, type OutputFlags } from './options.ts';

interface ReportFlags extends OutputFlags, LookupFlags {
  filter?: string;
}

export function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .summary('open a saved profile, a perf.data, or perf annotate or perfasm text')
    .description('Open saved profiles, perf.data files, or perf annotate or JMH perfasm text. "-" is standard input.')
    .argument('<file...>', 'recognised by their content')
    .option('--filter <glob>', 'only the benchmarks whose name matches');
  addLookupOptions(addOutputOptions(command, 'report')).action(runReport);
}

export function filtered({ profiles, failures }: Report, glob: string): Report {
  const matches = caseMatcher(glob);
  const kept = {
    profiles: profiles.filter(({ name, benchmark }) => matches(name, benchmark?.method)),
    failures: failures.filter(({ name }) => matches(name)),
  };
  if (kept.profiles.length + kept.failures.length > 0) return kept;
  const names = [...new Set(profiles.map(({ name }) => `\n  ${name}`))].slice(0, 20).join('');
  throw new HotasmError('input', `No benchmark matches "${glob}"; * stands for any text. There are:${names}`);
}

/** `compare --save` keeps one profile for each process of a case. */
function withProcessNumbers({ profiles, failures }: Report): Report {
  const counts = new Map<string, number>();
  const numbered = profiles.map((profile) => {
    if (!profile.experiment) return profile;
    counts.set(profile.name, (counts.get(profile.name) ?? 0) + 1);
    return { ...profile, name: `${profile.name} · process ${counts.get(profile.name)}` };
  });
  return { profiles: numbered, failures };
}

async function runReport(files: string[], flags: ReportFlags): Promise<void> {
  const [{ Output }, { openReport }] = await Promise.all([import('./output.ts'), import('../importers/index.ts')]);
  const output = new Output(flags, 'report', files);
  const reports: Report[] = [];
  for (const file of files) reports.push(await openReport(file, importOptionsOf(flags)));
  const report = {
    profiles: reports.flatMap(({ profiles }) => profiles),
    failures: reports.flatMap(({ failures }) => failures),
  };
  const chosen = flags.filter === undefined ? report : filtered(report, flags.filter);
  const { written } = await output.report(output.format === 'json' ? chosen : withProcessNumbers(chosen));
  await written;
}
