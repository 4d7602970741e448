// What a rule is given, and what it gives back.
import type { Finding } from '../../model/finding.ts';
import type { Instruction } from '../../model/instruction.ts';
import type { Arch } from '../../model/operation.ts';
import type { Func, Profile } from '../../model/profile.ts';
import { controlFlowOf, loopAt } from '../control-flow.ts';
import { costOf } from '../cost.ts';
import type { Loop } from '../loops.ts';
import type { Compiler } from './facts/conventions.ts';
import { nextRow } from './facts/paths.ts';

/** A hot function with a listing. */
export interface Subject {
  profile: Profile;
  index: number;
  func: Func;
  arch: Arch;
  compiler: Compiler;
  instructions: readonly Instruction[];
  /** The rows that run often. */
  hotPath: ReadonlySet<number>;
}

export type Observation = Omit<Finding, 'kind'>;

export interface Rule {
  kind: string;
  /** Asked about each hot function of optimized code that is neither the harness's nor the runtime's. */
  inCode?(subject: Subject): Observation[];
  /** Asked once. */
  inProfile?(profile: Profile): Observation[];
}

/** An observation whose share is that of its rows. Reports point at the first. */
export function atRows(subject: Subject, rows: number[], message: string, data: Finding['data']): Observation {
  const instructions = [...new Set(rows)];
  const { ofFunction, ofTotal } = costOf(subject.instructions, instructions);
  return {
    message,
    function: subject.index,
    instructions,
    percentOfFunction: ofFunction,
    percentOfTotal: ofTotal,
    data,
  };
}

/** An observation about whole functions, of which `index` is the hottest. */
export function atFunctions(
  index: number,
  percent: number | null,
  message: string,
  data: Finding['data'],
): Observation {
  return {
    message,
    function: index < 0 ? null : index,
    instructions: [],
    // Where a file says nothing of the whole run, the observation is about all of one function.
    percentOfFunction: percent === null ? 100 : null,
    percentOfTotal: percent,
    data,
  };
}

/** The indices of the functions that pass, and what they take of the run together. */
export function functionsWhere(profile: Profile, test: (func: Func) => boolean): { found: number[]; percent: number } {
  const { functions } = profile;
  const found = [...functions.keys()].filter((index) => functions[index]!.percents[0] !== 0 && test(functions[index]!));
  return { found, percent: found.reduce((sum, index) => sum + (functions[index]!.percents[0] ?? 0), 0) };
}

/** The hot rows that pass, in one group for each innermost loop and one for the code outside loops. */
export function hotRowsByLoop(subject: Subject, test: (row: number) => unknown): [Loop | null, number[]][] {
  const flow = controlFlowOf(subject.instructions);
  const groups = new Map<Loop | null, number[]>();
  for (const row of subject.hotPath) {
    if (!test(row)) continue;
    const loop = loopAt(flow, row);
    if (!groups.get(loop)?.push(row)) groups.set(loop, [row]);
  }
  return [...groups];
}

/** Of a function's samples. A row with this much waited for something slow. */
export const STALLED_PERCENT = 20;

/** Whether a sample lands after the instruction that took the time, as it does without a precise event. */
export function skids({ events }: Profile): boolean {
  return !/[:/][a-zA-Z]*[pP][a-zA-Z]*$/.test(events[0]?.name ?? '');
}

/** The rows, each with the one that gets its samples. */
export function withSkid({ profile, instructions }: Subject, rows: number[]): number[] {
  return skids(profile) ? rows.flatMap((row) => [row, nextRow(instructions, row) ?? row]) : rows;
}
