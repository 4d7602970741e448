import { controlFlowOf } from '../analysis/control-flow.ts';
import { disposable } from '../analysis/disposable.ts';
import { findingsOf } from '../analysis/findings/index.ts';
import { inclusivePercents } from '../analysis/inclusive.ts';
import { hotRegionsOf } from '../analysis/regions.ts';
import { requireMatch, shownFunctions } from '../analysis/selection.ts';
import { sourceCostsOf } from '../analysis/source-costs.ts';
import { addressToHex } from '../model/address.ts';
import type { Finding } from '../model/finding.ts';
import type { Instruction } from '../model/instruction.ts';
import type { Func, Profile, Report } from '../model/profile.ts';
import { DEFAULT_REPORT_OPTIONS, type ReportOptions } from '../model/report-options.ts';
import { type Code, tokensOf } from '../view/instruction-text.ts';
import { printableJson } from '../view/printable.ts';
import { textOf } from '../view/segments.ts';
import type { JsonFinding, JsonFunction, JsonInstruction, JsonLoop, JsonProfile, JsonReport } from './json/types.ts';

export type * from './json/types.ts';

export function render(report: Report, options: ReportOptions): string {
  return printableJson(reportToJson(report, options));
}

/** The same text, in a piece for each profile. */
export function* pieces({ profiles, failures }: Report, options: ReportOptions): Generator<string> {
  requireMatch(profiles, options);
  yield '{"schema":1,"profiles":[';
  for (const [index, profile] of profiles.entries())
    yield (index > 0 ? ',' : '') + printableJson(profileToJson(disposable(profile), options)).trimEnd();
  yield `],"failures":${printableJson(failures).trimEnd()}}\n`;
}

export function reportToJson(report: Report, options: ReportOptions = DEFAULT_REPORT_OPTIONS): JsonReport {
  requireMatch(report.profiles, options);
  return {
    schema: 1,
    profiles: report.profiles.map((profile) => profileToJson(profile, options)),
    failures: report.failures,
  };
}

function profileToJson(profile: Profile, options: ReportOptions): JsonProfile {
  const { benchmark, functions, printedRegions, stacks: _stacks, experiment, ...account } = profile;
  const shown = shownFunctions(profile, options);
  const kept = options.function === null ? [...functions.keys()] : shown;
  const positions = new Map(kept.map((index, position) => [index, position]));
  // `--function` drops functions, so what points at the others is numbered anew.
  const renumbered = <T extends { function: number | null }>(items: readonly T[]): T[] =>
    items.flatMap((item) => {
      if (item.function === null) return [item];
      return positions.has(item.function) ? [{ ...item, function: positions.get(item.function)! }] : [];
    });

  const findings = renumbered(findingsOf(profile)).map(findingToJson);
  const listed = new Set([...shown, ...findings.map((finding) => kept[finding.function ?? -1])]);
  const inclusive = inclusivePercents(profile);
  const { methods, lines } = sourceCostsOf(profile, options.all || options.function !== null ? shown : null);
  return {
    ...account,
    experiment: experiment ?? null,
    timing: benchmark?.timing ?? null,
    benchmark: benchmark && withoutTiming(benchmark),
    functions: kept.map((index) => {
      const func = functions[index]!;
      const instructions = listed.has(index) ? func.listing?.instructions : undefined;
      const code = instructions && { arch: profile.arch, syntax: options.syntax, instructions };
      return functionToJson(func, inclusive?.[index] ?? null, code, options);
    }),
    regions: renumbered(hotRegionsOf(profile, shown)).map(({ ofTotal, ofFunction, ...region }) => ({
      ...region,
      percent: ofTotal,
      percentOfFunction: ofFunction,
    })),
    printedRegions: renumbered(printedRegions),
    sourceMethods: renumbered(methods),
    sourceLines: renumbered(lines),
    findings,
  };
}

function withoutTiming<T extends { timing: unknown }>({ timing: _timing, ...rest }: T): Omit<T, 'timing'> {
  return rest;
}

function functionToJson(
  func: Func,
  inclusivePercent: number | null,
  code: Code | undefined,
  options: ReportOptions,
): JsonFunction {
  // Named one by one, since a spread would read `listing`, which may be computed on first use.
  const { name, symbol, source, tier, optimized, role, module, compileId, osr, osrBci } = func;
  return {
    name,
    symbol,
    source,
    tier,
    optimized,
    role,
    module,
    compileId,
    osr,
    osrBci,
    address: func.address === null ? null : `0x${addressToHex(func.address)}`,
    size: func.size,
    pid: func.pid,
    percent: func.percents[0] ?? null,
    percents: func.percents,
    inclusivePercent,
    samples: func.samples,
    nsPerOp: func.nsPerOp,
    partial: func.partial,
    instructions: code?.instructions.map((_, row) => instructionToJson(code, row, options.keepSpelling)) ?? null,
    loops: code ? loopsToJson(code.instructions) : null,
  };
}

function loopsToJson(instructions: readonly Instruction[]): JsonLoop[] {
  const { loops, blocks } = controlFlowOf(instructions);
  return loops.map(({ header, first, last, depth }) => ({ header: blocks[header]!.first, first, last, depth }));
}

export function instructionToJson(code: Code, row: number, keepSpelling = false): JsonInstruction {
  const instruction = code.instructions[row]!;
  const written = keepSpelling ? instruction.written : undefined;
  const [mnemonic, ...operands] = tokensOf({ ...code, syntax: written?.syntax ?? code.syntax }, row);
  const events = instruction.shares.map((share) => ({
    percentOfFunction: share.ofFunction,
    percentOfTotal: share.ofTotal,
  }));
  return {
    offset: instruction.offset,
    length: instruction.length,
    mnemonic: written?.mnemonic ?? mnemonic!.text.trim(),
    operation: instruction.mnemonic,
    operands: textOf(operands).trim(),
    flow: instruction.flow,
    vectorBytes: instruction.vectorBytes,
    percentOfFunction: events[0]?.percentOfFunction ?? null,
    percentOfTotal: events[0]?.percentOfTotal ?? null,
    events,
    samples: instruction.samples,
    nsPerOp: instruction.nsPerOp,
    gapBefore: instruction.gapBefore,
    target: instruction.target,
    targetIndex: instruction.targetIndex,
    fixedTarget: instruction.fixedTarget,
    constant: instruction.constant && Buffer.from(instruction.constant).toString('hex'),
    scopes: instruction.scopes,
    bytecode: instruction.bytecode,
    marks: instruction.marks,
  };
}

export function findingToJson(finding: Finding): JsonFinding {
  const { kind, message, instructions, percentOfFunction, percentOfTotal, data } = finding;
  return { kind, message, function: finding.function, instructions, percentOfFunction, percentOfTotal, data };
}
