// The shapes of `--format json`. schema/report.schema.json describes each field.
import type { SourceLine, SourceMethod } from '../../analysis/source-costs.ts';
import type { Benchmark, FailedCase, Timing } from '../../model/benchmark.ts';
import type { Finding } from '../../model/finding.ts';
import type { Mark, Scope } from '../../model/instruction.ts';
import type { Flow } from '../../model/operation.ts';
import type { Func, Identity, Profile } from '../../model/profile.ts';

export interface JsonReport {
  schema: 1;
  profiles: JsonProfile[];
  failures: FailedCase[];
}

export interface JsonProfile
  extends Omit<Profile, 'benchmark' | 'functions' | 'printedRegions' | 'stacks' | 'experiment'> {
  experiment: string | null;
  timing: Timing | null;
  benchmark: Omit<Benchmark, 'timing'> | null;
  functions: JsonFunction[];
  regions: JsonRegion[];
  printedRegions: Profile['printedRegions'];
  sourceMethods: SourceMethod[];
  sourceLines: SourceLine[];
  findings: JsonFinding[];
}

export interface JsonFunction
  extends Identity,
    Pick<Func, 'size' | 'pid' | 'percents' | 'samples' | 'nsPerOp' | 'partial'> {
  address: string | null;
  percent: number | null;
  inclusivePercent: number | null;
  instructions: JsonInstruction[] | null;
  loops: JsonLoop[] | null;
}

export interface JsonRegion {
  function: number;
  first: number;
  last: number;
  percent: number | null;
  percentOfFunction: number | null;
  nsPerOp: number | null;
}

export interface JsonLoop {
  header: number;
  first: number;
  last: number;
  depth: number;
}

export interface JsonInstruction {
  offset: number | null;
  length: number | null;
  mnemonic: string;
  operation: string;
  operands: string;
  flow: Flow;
  vectorBytes: number;
  percentOfFunction: number | null;
  percentOfTotal: number | null;
  events: { percentOfFunction: number | null; percentOfTotal: number | null }[];
  samples: number | null;
  nsPerOp: number | null;
  gapBefore: boolean;
  target: string | null;
  targetIndex: number | null;
  fixedTarget: boolean;
  constant: string | null;
  scopes: readonly Scope[];
  bytecode: string | null;
  marks: readonly Mark[];
}

export type JsonFinding = Finding;
