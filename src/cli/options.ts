import { statSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ImportOptions } from '../importers/input.ts';
import type { Syntax } from '../model/operation.ts';
import type { SamplerKind } from '../model/profile.ts';
import { DEFAULT_REPORT_OPTIONS } from '../model/report-options.ts';
import type { SamplingOptions } from '../record/types.ts';
import { FORMATS, type FormatName } from '../reports/index.ts';

export interface OutputFlags {
  format?: FormatName;
  out?: string;
  open?: boolean;
  function?: string;
  all?: boolean;
  syntax?: Syntax;
  threshold?: number;
  margin?: number;
  top?: number;
}

export interface LookupFlags {
  symbols?: string[];
  sourceRoot?: string[];
}

export interface SamplingFlags extends LookupFlags {
  frequency?: number;
  event?: string[];
  sampler?: SamplerKind | 'auto';
  fullStacks?: boolean;
}

/** A parser for a decimal number in [least, most]. */
export function numberBetween(least: number, most: number, whole = false): (text: string) => number {
  return (text) => {
    const value = (whole ? /^\d+$/ : /^(\d+\.?\d*|\.\d+)$/).test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number from ${least} to ${most}.`);
  };
}

/** A parser for an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function collectFolder(path: string, earlier?: string[]): string[] {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return collect(path, earlier);
  throw new InvalidArgumentError('Give a folder that exists.');
}

/** How the result is drawn, and where it goes. */
export function addOutputOptions(command: Command, subject: 'report' | 'comparison'): Command {
  const formats = Object.entries(FORMATS).flatMap(([name, format]) => (subject in format ? name : []));
  command
    .optionsGroup('Output:')
    .addOption(
      new Option('-f, --format <format>', 'the kind of report; default: text, or by the ending of --out').choices(
        formats,
      ),
    )
    .option('-o, --out <file>', 'write the report to a file')
    .option('--open', 'show the HTML report in a browser')
    .option('--function <glob>', 'show the functions whose name matches')
    .option('--all', 'show every sampled function, with nothing folded')
    .addOption(new Option('--syntax <syntax>', 'x64 syntax; default: intel').choices(['intel', 'att']));
  if (subject === 'comparison') return command;
  const { threshold, margin, top } = DEFAULT_REPORT_OPTIONS;
  return command
    .option(
      '--threshold <percent>',
      `perfasm: print regions above this share; default: ${threshold}`,
      numberBetween(0, 100),
    )
    .option('--margin <lines>', `perfasm: lines around a region; default: ${margin}`, numberBetween(0, 1e6, true))
    .option('--top <rows>', `perfasm: rows of each table; default: ${top}`, numberBetween(1, 1e6, true));
}

/** Where symbols and source are found. */
export function addLookupOptions(command: Command): Command {
  return command
    .optionsGroup('Symbols and source:')
    .option('--symbols <dir>', 'a folder with separate debug files (repeatable)', collectFolder)
    .option('--source-root <dir>', 'a folder from which source files may be read (repeatable)', collectFolder);
}

export function addSamplingOptions(command: Command): Command {
  return command
    .optionsGroup('Sampling:')
    .option(
      '-F, --frequency <hz>',
      'samples a second; default: 4999, or 999 with ptrace',
      numberBetween(1, 100_000, true),
    )
    .option(
      '-e, --event <name>',
      'an event to sample (repeatable); default: cycles, or else cpu-clock',
      (names, earlier?: string[]) => [...(earlier ?? []), ...names.split(',')],
    )
    .addOption(
      new Option('--sampler <sampler>', 'default: auto, which is perf where allowed').choices([
        'auto',
        'perf',
        'ptrace',
      ]),
    )
    .option('--full-stacks', 'whole Java stacks; this keeps frame pointers, and so alters the code');
}

export function addSaveOption(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .option('--save <file>', 'where the profile goes; default: a new <name>.hotasm here');
}

export function importOptionsOf(flags: LookupFlags): ImportOptions {
  return { symbols: flags.symbols, sourceRoots: flags.sourceRoot };
}

export function samplingOptionsOf(flags: SamplingFlags): SamplingOptions {
  const { sampler, frequency, event, fullStacks } = flags;
  return { ...importOptionsOf(flags), sampler, frequency, events: event, fullStacks };
}
