import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Comparison } from '../model/comparison.ts';
import { HotasmError } from '../model/errors.ts';
import type { Report } from '../model/profile.ts';
import { DEFAULT_REPORT_OPTIONS, type ReportOptions } from '../model/report-options.ts';
import { FORMATS, type Format, type FormatName } from '../reports/index.ts';
import { type Content, createFile, obstacleToWriting, piecesOf, replaceFile, whyUnwritable } from '../storage/files.ts';
import { tell } from './messages.ts';
import type { OutputFlags } from './options.ts';

/** A report of more than these is written while it is made. */
const MANY_PROFILES = 100;

/** A file name without its ending, made from a profile's name. */
export function fileStemOf(name: string): string {
  const words = name.replace(/\.([cm]?[jt]s|dll|jar|java|cs|csproj|hotasm|txt)$/, '').match(/[\p{L}\p{N}_.]+/gu) ?? [];
  return words.join('-').replace(/^\.+/, '').slice(0, 60) || 'profile';
}

/** Refuses at once what would otherwise fail after the run. */
export function requireWritable(path: string, option: string): void {
  const obstacle = obstacleToWriting(path);
  if (obstacle)
    throw new HotasmError('input', `Cannot write ${path}: ${obstacle}. Choose another place with ${option}.`);
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

/** Whether writing to `path` would replace one of `files`, also by way of a link. */
export function isOneOf(path: string, files: readonly (string | undefined)[]): boolean {
  const real = realPathOf(path);
  // A device loses nothing, and one terminal is both /dev/stdin and /dev/stdout.
  if (existsSync(real) && statSync(real).isCharacterDevice()) return false;
  return files.some((file) => file && realPathOf(file) === real);
}

function formatOf({ format, out, open }: OutputFlags): FormatName {
  const endings = Object.entries(FORMATS).flatMap(([name, { extensions }]) =>
    extensions.map((ending) => ({ name: name as FormatName, ending })),
  );
  const matches = endings.filter(({ ending }) => out?.toLowerCase().endsWith(ending));
  return format ?? matches.sort((a, b) => b.ending.length - a.ending.length)[0]?.name ?? (open ? 'html' : 'text');
}

function print(data: string | Uint8Array): Promise<void> {
  return new Promise((done, fail) => {
    process.stdout.write(data, (error?: NodeJS.ErrnoException | null) => {
      // A reader that has seen enough, such as `head`, is no failure.
      if (!error || error.code === 'EPIPE' || error.code === 'ERR_STREAM_DESTROYED') done();
      else fail(new HotasmError('failure', `Could not write the report: ${whyUnwritable(error)}.`));
    });
  });
}

/** Where a command's result goes. Making one checks the options, so do that before the work. */
export class Output {
  readonly format: FormatName;
  readonly #flags: OutputFlags;

  /** `keep` names the inputs and profiles, which the report must not overwrite. */
  constructor(flags: OutputFlags, subject: 'report' | 'comparison', keep: readonly (string | undefined)[] = []) {
    const { out, open } = flags;
    this.format = formatOf(flags);
    this.#flags = flags;
    const refuse = (message: string): never => {
      throw new HotasmError('input', message);
    };
    if (!(subject in FORMATS[this.format])) refuse(`A comparison has no ${this.format} form. Choose a --format.`);
    if (open && this.format !== 'html')
      refuse(`--open shows the html format, not ${this.format}. Leave one of them out.`);
    if (this.format === 'pprof' && !out && process.stdout.isTTY) refuse('pprof is binary. Add --out profile.pb.gz.');
    if (out?.endsWith('.hotasm')) refuse('--out is for the report. Use --save to choose where a profile goes.');
    if (out && isOneOf(out, keep)) refuse(`The report would overwrite ${out}. Give --out another name.`);
    if (out || open) requireWritable(out ?? 'report.html', '--out');
  }

  /** Where a profiled program's own output goes, so that it cannot mix with a report that another program reads. */
  get programOutput(): 'inherit' | 'stderr' {
    return this.format === 'text' || !this.#toStdout ? 'inherit' : 'stderr';
  }

  /** Resolves when the rendering is done. Its `written` resolves when the reader has it all. */
  async report(report: Report): Promise<{ written: Promise<void> }> {
    const { render, pieces } = await (FORMATS[this.format] as Format).report();
    const long = report.profiles.length > MANY_PROFILES;
    // By default V8 lets garbage grow to three times what is alive.
    if (long) (await import('node:v8')).setFlagsFromString('--heap-growing-percent=50');
    const data = ((long && pieces) || render)(report, this.#options);
    return { written: this.#deliver(data, report.profiles[0]?.name ?? '') };
  }

  async comparison(comparison: Comparison): Promise<void> {
    const { render } = await (FORMATS[this.format] as Required<Format>).comparison();
    await this.#deliver(render(comparison, this.#options), 'comparison');
  }

  get #toStdout(): boolean {
    return !this.#flags.out && !this.#flags.open;
  }

  get #options(): ReportOptions {
    const flags = this.#flags;
    const terminal = this.#toStdout && process.stdout.isTTY;
    const { NO_COLOR, FORCE_COLOR, TERM, COLUMNS } = process.env;
    const forced = this.#toStdout && FORCE_COLOR !== undefined && FORCE_COLOR !== '0';
    return {
      syntax: flags.syntax ?? DEFAULT_REPORT_OPTIONS.syntax,
      keepSpelling: !flags.syntax,
      function: flags.function ?? null,
      all: flags.all ?? false,
      color: !NO_COLOR && (forced || (terminal && TERM !== 'dumb')),
      width: (terminal ? process.stdout.columns : Math.max(0, Math.floor(Number(COLUMNS)))) || null,
      threshold: flags.threshold ?? DEFAULT_REPORT_OPTIONS.threshold,
      margin: flags.margin ?? DEFAULT_REPORT_OPTIONS.margin,
      top: flags.top ?? DEFAULT_REPORT_OPTIONS.top,
    };
  }

  async #deliver(data: Content, name: string): Promise<void> {
    if (this.#toStdout) {
      for (const piece of piecesOf(data)) await print(piece);
      return;
    }
    const { out, open } = this.#flags;
    if (out) replaceFile(out, data);
    const path = out ?? createFile(fileStemOf(name), '.html', data);
    tell(`Wrote ${path}`);
    if (open) await (await import('./browser.ts')).showInBrowser(path);
  }
}
