import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { HotasmError } from '../model/errors.ts';
import type { RecordProgress } from '../record/record-program.ts';
import type { Exit } from '../record/types.ts';
import { formatCount } from '../view/numbers.ts';
import { interruptSignal } from './interrupt.ts';
import { EXIT, tell } from './messages.ts';
import {
  addLookupOptions,
  addOutputOptions,
  addSamplingOptions,
  addSaveOption,
  numberBetween,
  type OutputFlags,
  type SamplingFlags,
  samplingOptionsOf,
} from './options.ts';
import { ProgressLine } from './progress.ts';

interface RecordFlags extends OutputFlags, SamplingFlags {
  pid?: number;
  delay?: number;
  duration?: number;
  stop?: boolean;
  save?: string;
}

const DAY = 86_400;

export function addRecordCommand(program: Command): void {
  const command = program
    .command('record')
    .summary('profile any program, or one that is already running')
    .description('Run a program, sample it, and print where the time went, instruction by instruction.')
    .usage('[options] -- <command>\n       hotasm record --pid <pid> [options]')
    .argument('[command...]', 'the program and its arguments')
    .passThroughOptions()
    .optionsGroup('What to record:')
    .option('-p, --pid <pid>', 'a running process, which is left running', numberBetween(1, 2 ** 22, true))
    .option('--delay <s>', 'keep no samples for this long', numberBetween(0, 7 * DAY))
    .option(
      '--duration <s>',
      'keep samples for this long; a command still runs to its end',
      numberBetween(0.001, 7 * DAY),
    )
    .option('--stop', 'end the command when --duration has passed');
  addLookupOptions(addSaveOption(addOutputOptions(addSamplingOptions(command), 'report'))).action(runRecord);
}

function failureOf({ code, signal }: Exit): string | null {
  const rest = 'The report shows what was recorded until then.';
  if (signal === 'SIGKILL') return `The program was killed by SIGKILL, perhaps for using too much memory. ${rest}`;
  if (signal) return `The program was ended by ${signal}. ${rest} Run it alone to see whether it does so by itself.`;
  return code === 0 ? null : `The program failed with exit code ${code}; its own output should say why. ${rest}`;
}

function showProgress(line: ProgressLine, { stage, seconds, samples }: RecordProgress, attached: boolean): void {
  const text = {
    delay: 'Waiting for the delay to pass',
    sampling: attached ? 'Recording; Ctrl-C ends it' : 'Recording',
    done: 'The duration has passed; waiting for the program to end, or for Ctrl-C',
  }[stage];
  line.show(text, `${seconds.toFixed(1)} s · ${formatCount(samples)} samples`);
}

async function runRecord(command: string[], flags: RecordFlags): Promise<void> {
  const { pid, delay, duration, stop, save } = flags;
  if ((pid === undefined) === (command.length === 0)) {
    throw new HotasmError('input', 'Give either a command or --pid, as in: hotasm record -- node app.js');
  }
  if (stop && (duration === undefined || pid !== undefined)) {
    throw new HotasmError('input', '--stop ends a command when its --duration has passed. Give both, or leave it out.');
  }
  const signal = interruptSignal();
  const [{ Output }, { reportAndSave, requireSavable }, { record }] = await Promise.all([
    import('./output.ts'),
    import('./save.ts'),
    import('../record/record-program.ts'),
  ]);
  // Other words of the command may equal a new file's name by chance.
  const sources = command.filter((word) => existsSync(word));
  const output = new Output(flags, 'report', [save, ...sources]);
  requireSavable(save, sources);

  const line = new ProgressLine();
  const { profile, exit } = await record(pid ?? command, {
    ...samplingOptionsOf(flags),
    delay,
    duration,
    stop,
    signal,
    output: output.programOutput,
    onProgress: (progress) => showProgress(line, progress, pid !== undefined),
  }).finally(() => line.clear());

  await reportAndSave({ profiles: [profile], failures: [] }, output, save, profile.name);
  const failure = exit && failureOf(exit);
  if (signal.aborted || exit?.signal === 'SIGINT') {
    tell('Interrupted. The report shows what was recorded until then.');
    process.exitCode = EXIT.interrupted;
  } else if (failure) {
    throw new HotasmError('failure', failure);
  }
}
