import { type Command, Option } from 'commander';
import type { Diagnosis } from '../record/doctor/index.ts';
import { printable } from '../view/printable.ts';
import { EXIT } from './messages.ts';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('show what works on this machine, and the remedy for what does not')
    .addOption(new Option('-f, --format <format>', 'default: text').choices(['text', 'json']))
    .option('-o, --out <file>', 'write the result to a file')
    .action(runDoctor);
}

const SIGNS = { ok: '✓', limited: '!', missing: '✗' };

function asText({ canRecord, checks }: Diagnosis): string {
  const lines = [canRecord ? 'hotasm can record on this machine.' : 'hotasm cannot record here; report and diff work.'];
  for (const [index, { group, name, status, detail, remedy }] of checks.entries()) {
    if (group !== checks[index - 1]?.group) lines.push('', group);
    lines.push(`  ${SIGNS[status]} ${name.padEnd(18)} ${detail}`);
    if (remedy) lines.push(`${' '.repeat(23)}${remedy}`);
  }
  return `${lines.map(printable).join('\n')}\n`;
}

async function runDoctor({ format, out }: { format?: string; out?: string }): Promise<void> {
  const diagnosis = await (await import('../record/doctor/index.ts')).diagnose();
  const json = format ? format === 'json' : out?.endsWith('.json');
  const text = json ? `${JSON.stringify({ schema: 1, ...diagnosis }, null, 2)}\n` : asText(diagnosis);
  if (out) (await import('../storage/files.ts')).replaceFile(out, text);
  else process.stdout.write(text);
  if (!diagnosis.canRecord) process.exitCode = EXIT.failure;
}
