// The library entry: what the commands do, without their printing and exit codes. docs/library.md describes it.
import type { Comparison } from './model/comparison.ts';
import { HotasmError } from './model/errors.ts';
import type { Report } from './model/profile.ts';
import { DEFAULT_REPORT_OPTIONS, type ReportOptions } from './model/report-options.ts';
import { FORMATS, type Format, type FormatName } from './reports/index.ts';
import { encodeReport } from './storage/encode.ts';
import { replaceFile } from './storage/files.ts';

export { type CompareOptions, compareReports } from './compare/index.ts';
export {
  type Contender,
  compareBenchmarks,
  type Experiment,
  type ExperimentOptions,
} from './experiment/compare/index.ts';
export { type RunOptions, runBenchmark } from './experiment/run-benchmark.ts';
export { openReport } from './importers/index.ts';
export type { ImportOptions } from './importers/input.ts';
export type { Func, Profile } from './model/profile.ts';
export { type RecordOptions, type RecordResult, record } from './record/record-program.ts';
export { comparisonToJson, type JsonComparison } from './reports/comparison/json.ts';
export { type JsonReport, reportToJson } from './reports/json.ts';
export type { Comparison, FormatName, Report, ReportOptions };
export { HotasmError };

/** Writes a `.hotasm` file atomically, over any file at that path. */
export async function saveReport(report: Report, path: string): Promise<void> {
  replaceFile(path, await encodeReport(report));
}

/** Draws a report or a comparison as `--format` does. Only pprof gives bytes. */
export function render(subject: Report, format: 'pprof', options?: Partial<ReportOptions>): Promise<Uint8Array>;
export function render(
  subject: Report | Comparison,
  format?: Exclude<FormatName, 'pprof'>,
  options?: Partial<ReportOptions>,
): Promise<string>;
export async function render(
  subject: Report | Comparison,
  format: FormatName = 'text',
  options: Partial<ReportOptions> = {},
): Promise<string | Uint8Array> {
  const renderers: Format | undefined = FORMATS[format];
  const settings = { ...DEFAULT_REPORT_OPTIONS, keepSpelling: !options.syntax, ...options };
  if (renderers && 'profiles' in subject) return (await renderers.report()).render(subject, settings);
  if (renderers?.comparison && 'pairs' in subject) return (await renderers.comparison()).render(subject, settings);
  throw new HotasmError('input', `This cannot be rendered as ${format}. Use text, json, markdown or html.`);
}
