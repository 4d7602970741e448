#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { HotasmError } from '../model/errors.ts';
import { addCompareCommand } from './compare.ts';
import { addDiffCommand } from './diff.ts';
import { addDoctorCommand } from './doctor.ts';
import { EXIT, tell } from './messages.ts';
import { addRecordCommand } from './record.ts';
import { addReportCommand } from './report.ts';
import { addRunCommand } from './run.ts';

const COMMANDS = [
  addRecordCommand,
  addRunCommand,
  addReportCommand,
  addDiffCommand,
  addCompareCommand,
  addDoctorCommand,
];

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (error instanceof HotasmError) {
    tell(error.message);
    return error.kind === 'input' ? EXIT.badInput : EXIT.failure;
  }
  const { message, stack, syscall } = error as NodeJS.ErrnoException;
  if (process.env.HOTASM_DEBUG) tell(stack ?? message);
  else if (syscall) tell(`The system refused: ${message}. Check the free space, permissions and limits there.`);
  else tell(`This is a bug in hotasm: ${message}. Please report it, with the output under HOTASM_DEBUG=1.`);
  return EXIT.failure;
}

// A write to a closed pipe reports to its own callback; without a listener it would also end the process.
process.stdout.on('error', () => {});
process.stderr.on('error', () => {});

const program = new Command('hotasm')
  .description('An instruction-level profiler for .NET, JVM, JavaScript and native code.')
  .version(manifest.version)
  .enablePositionalOptions()
  .showHelpAfterError('(add --help to see the options)')
  .exitOverride();
for (const addCommand of COMMANDS) addCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeOf(error);
}
