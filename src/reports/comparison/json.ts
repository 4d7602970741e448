import {
  bothSides,
  type Comparison,
  type DiffRow,
  type FunctionChange,
  type LoopChange,
  type LoopPlace,
  type Pair,
  type Side,
  type Sides,
} from '../../model/comparison.ts';
import type { Func, Profile } from '../../model/profile.ts';
import { DEFAULT_REPORT_OPTIONS, type ReportOptions } from '../../model/report-options.ts';
import { chosenChanges, requireChange } from '../../view/diff/selection.ts';
import { printableJson } from '../../view/printable.ts';
import { findingToJson, instructionToJson, type JsonFinding, type JsonInstruction } from '../json.ts';

// The shapes of `--format json`. schema/comparison.schema.json describes each field.
export interface JsonComparison extends Omit<Comparison, 'pairs'> {
  schema: 1;
  pairs: JsonPair[];
}

export interface JsonPair extends Pick<Pair, 'name' | 'verdict' | 'ratio' | 'unit' | 'notes'>, Sides<JsonSide | null> {
  findings: JsonFinding[];
  functions: JsonFunctionChange[];
}

export interface JsonSide extends Omit<Side, 'profile'>, Pick<Profile, 'name' | 'arch' | 'runtime' | 'cpu'> {
  samples: number | null;
  allocatedBytesPerOp: number | null;
}

/** `base` and `new` are the function's names. */
export interface JsonFunctionChange extends Pick<FunctionChange, 'presence' | 'caller' | 'cost'>, Sides<string | null> {
  compilations: Sides<JsonCompilation | null>;
  rows: JsonRow[];
  loops: JsonLoopChange[];
}

export type JsonCompilation = Pick<
  Func,
  'symbol' | 'source' | 'tier' | 'role' | 'compileId' | 'osr' | 'size' | 'partial'
>;

export interface JsonLoopChange extends Pick<LoopChange, 'cost'>, Sides<Omit<LoopPlace, 'index'> | null> {}

export interface JsonRow extends Pick<DiffRow, 'change' | 'cost'>, Sides<JsonInstruction | null> {}

export function render(comparison: Comparison, options: ReportOptions): string {
  return printableJson(comparisonToJson(comparison, options));
}

export function comparisonToJson(comparison: Comparison, options = DEFAULT_REPORT_OPTIONS): JsonComparison {
  requireChange(comparison, options);
  return { schema: 1, ...comparison, pairs: comparison.pairs.map((pair) => pairToJson(pair, options)) };
}

function pairToJson(pair: Pair, options: ReportOptions): JsonPair {
  const { name, verdict, ratio, unit, notes } = pair;
  const listed = new Set(chosenChanges(pair, options));
  const kept = options.function === null ? pair.functions : [...listed];
  // `--function` drops functions, so the findings that point at the others are numbered anew.
  const findings = pair.findings
    .map((finding) => ({ ...finding, function: kept.indexOf(pair.functions[finding.function!]!) }))
    .filter((finding) => finding.function >= 0);
  return {
    name,
    verdict,
    ratio,
    unit,
    ...bothSides((side) => pair[side] && sideToJson(pair[side])),
    findings: findings.map(findingToJson),
    functions: kept.map((change) => ({
      ...bothSides((side) => change[side]?.name ?? null),
      presence: change.presence,
      caller: change.caller,
      cost: change.cost,
      compilations: bothSides((side) => change[side] && compilationToJson(change[side])),
      rows: listed.has(change) ? rowsToJson(pair, change, options) : [],
      loops: listed.has(change) ? change.loops.map(loopToJson) : [],
    })),
    notes,
  };
}

function sideToJson({ profile, ...side }: Side): JsonSide {
  const { name, arch, runtime, cpu, events, benchmark } = profile;
  const [samples, allocatedBytesPerOp] = [events[0]?.samples ?? null, benchmark?.allocatedBytesPerOp ?? null];
  return { name, arch, runtime, cpu, samples, allocatedBytesPerOp, ...side };
}

function compilationToJson({ symbol, source, tier, role, compileId, osr, size, partial }: Func): JsonCompilation {
  return { symbol, source, tier, role, compileId, osr, size, partial };
}

function loopToJson(loop: LoopChange): JsonLoopChange {
  const placeOf = ({ row, depth, instructions }: LoopPlace): JsonLoopChange['base'] => ({ row, depth, instructions });
  return { ...bothSides((side) => loop[side] && placeOf(loop[side])), cost: loop.cost };
}

function rowsToJson(pair: Pair, change: FunctionChange, { syntax, keepSpelling }: ReportOptions): JsonRow[] {
  const codes = bothSides((side) => ({
    arch: pair[side]!.profile.arch,
    syntax,
    instructions: change[side]?.listing?.instructions ?? [],
  }));
  return change.rows.map((row) => ({
    change: row.change,
    ...bothSides((side) => (row[side] === null ? null : instructionToJson(codes[side], row[side], keepSpelling))),
    cost: row.cost,
  }));
}
