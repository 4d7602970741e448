// The layout of `perf annotate --stdio2`.
import { jumpTargetOf } from '../analysis/blocks.ts';
import { requireMatch, shownFunctions } from '../analysis/selection.ts';
import { addressToHex } from '../model/address.ts';
import { HotasmError } from '../model/errors.ts';
import type { Instruction, Scope } from '../model/instruction.ts';
import type { Syntax } from '../model/operation.ts';
import type { Func, Profile, Report } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { fileNameOf, shortName } from '../view/names.ts';
import { printable } from '../view/printable.ts';
import { codeText, isDirect, symbolOf } from './perf/code.ts';

const COLUMN_WIDTH = 7;

export function render({ profiles }: Report, options: ReportOptions): string {
  requireMatch(profiles, options);
  const sections = profiles.flatMap((profile) => {
    const functions = shownFunctions(profile, options).map((index) => profile.functions[index]!);
    const listings = functions.flatMap((func) => listingLines(profile, func, options.syntax));
    return profiles.length > 1 && listings.length > 0 ? [`# Profile: ${profile.name}`, ...listings] : listings;
  });
  if (sections.length > 0) return `${sections.map(printable).join('\n')}\n`;
  throw new HotasmError(
    'input',
    'The perf format holds only listings, and no function here has one. Use --format text.',
  );
}

function headerOf({ events }: Profile, scope: string): string {
  const [first] = events;
  const names = events.map(({ name }) => name).join(', ');
  const subject = events.length > 1 ? `events 'anon group { ${names} }'` : `event '${names || 'unknown'}'`;
  const sum = (values: (number | null)[]): number | null =>
    values.length === 0 || values.includes(null) ? null : Math.round(values.reduce((a, b) => a! + b!, 0)!);
  const samples = sum(events.map((event) => event.samples));
  const total = samples === null ? null : sum(events.map((event) => event.total));
  const frequency = first?.frequency ? ` ${Math.round(first.frequency)} Hz,` : '';
  const count = total === null ? '' : ` Event count (approx.): ${total},`;
  return `Samples: ${samples ?? 'unknown'} of ${subject},${frequency}${count} [percent: ${scope} period]`;
}

function listingLines(profile: Profile, func: Func, syntax: Syntax): string[] {
  const instructions = func.listing?.instructions ?? [];
  if (instructions.length === 0) return [];
  // A perfasm excerpt gives shares of the run, and not the function's own.
  const local = instructions.some(({ shares }) => typeof shares[0]?.ofFunction === 'number');
  const labelled = new Set(instructions.map(jumpTargetOf));
  const labelWidth = instructions.reduce((most, { offset }) => Math.max(most, offset?.toString(16).length ?? 0), 1) + 1;
  const blank = ' '.repeat(COLUMN_WIDTH * Math.max(1, profile.events.length));
  const aside = (text: string): string => `${blank} ${' '.repeat(labelWidth)} ${text}`;
  const symbol = symbolOf(func);
  const lines = [
    headerOf(profile, local ? 'local' : 'global'),
    `${symbol}() ${func.module?.replace(/[ ()]/g, '_') || '[unknown]'}`,
    'Percent',
  ];
  if (func.address !== null)
    lines.push(
      aside('Disassembly of section .text:'),
      '',
      aside(`${addressToHex(func.address).padStart(16, '0')} <${symbol}>:`),
    );

  let place: Scope | undefined;
  instructions.forEach((instruction, row) => {
    const { shares, offset, gapBefore, scopes } = instruction;
    if (gapBefore) lines.push(aside('  ...'));
    if (scopes[0]?.file && scopes[0].line) {
      lines.push(...placeLines(scopes[0], place).map(aside));
      place = scopes[0];
    }
    const values = shares.map((share) => (local ? share.ofFunction : share.ofTotal) ?? 0);
    const columns = values.some(Boolean) ? values.map((value) => `${value.toFixed(2).padStart(6)} `).join('') : blank;
    const label = offset !== null && (labelled.has(row) || gapBefore) ? `${offset.toString(16)}:` : '';
    lines.push(
      `${columns} ${label.padStart(labelWidth)} ${arrowOf(instruction, row)} ${textOf(profile, instructions, row, syntax)}`,
    );
  });
  return [...lines, ''];
}

/** As `objdump --line-numbers` names them. */
function placeLines({ method, file, line }: Scope, previous: Scope | undefined): string[] {
  const entered = method !== previous?.method;
  const word = (text: string): string => text.replace(/[ :]/g, '_');
  const position =
    entered || file !== previous.file || line !== previous.line ? [`${word(fileNameOf(file!))}:${line}`] : [];
  return entered ? [`${shortName(method).replaceAll(' ', '_')}():`, ...position] : position;
}

function arrowOf(instruction: Instruction, row: number): string {
  const jump = jumpTargetOf(instruction);
  if (jump !== null) return jump > row ? '↓' : '↑';
  return { return: '←', call: '→', jump: '→', branch: '→', next: ' ', trap: ' ' }[instruction.flow];
}

function textOf({ arch }: Profile, instructions: readonly Instruction[], row: number, syntax: Syntax): string {
  const instruction = instructions[row]!;
  const { target } = instruction;
  const label = instructions[jumpTargetOf(instruction) ?? -1]?.offset?.toString(16);
  const code = codeText(arch, instruction, syntax, label ?? target);
  return target && !isDirect(instruction) ? `${code}  ${arch === 'arm64' ? '//' : '#'} <${target}>` : code;
}
