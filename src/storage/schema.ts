import * as v from 'valibot';
import { MARKS } from '../model/instruction.ts';

// The JSON inside a saved profile. The loader returns these types as the model's, so the compiler keeps them in step.

const text = v.nullable(v.string());
const number = v.nullable(v.number());
const flag = v.nullable(v.boolean());
const index = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const integer = v.pipe(v.number(), v.safeInteger());
const codeRole = v.picklist(['user', 'harness', 'runtime', 'library', 'kernel', 'unknown']);

const benchmark = v.object({
  harness: v.picklist(['BenchmarkDotNet', 'JMH', 'hotasm']),
  method: v.string(),
  parameters: v.record(v.string(), v.string()),
  timing: v.nullable(
    v.object({ nsPerOp: v.number(), low: number, high: number, rawNsPerOp: number, includesSampling: v.boolean() }),
  ),
  score: v.nullable(v.object({ value: v.number(), error: number, unit: v.string(), mode: text })),
  offCpuNsPerOp: number,
  unsampledKernelNsPerOp: number,
  otherThreadsNsPerOp: number,
  allocatedBytesPerOp: number,
  counters: v.record(v.string(), v.number()),
});

/** Where a function's code lies: the section, the offset in it, and the lengths of its JSON and of its bytes. */
const codePlace = v.tuple([index, index, index, index]);

const func = v.object({
  name: v.string(),
  symbol: v.string(),
  source: text,
  tier: text,
  optimized: flag,
  role: codeRole,
  module: text,
  compileId: number,
  osr: v.boolean(),
  osrBci: number,
  address: v.nullable(integer),
  size: number,
  pid: number,
  percents: v.array(number),
  samples: number,
  nsPerOp: number,
  partial: v.boolean(),
  code: v.nullable(codePlace),
});

const profile = v.object({
  name: v.string(),
  origin: v.picklist(['record', 'run', 'perf.data']),
  arch: text,
  runtime: text,
  cpu: text,
  sampler: v.nullable(v.picklist(['perf', 'ptrace'])),
  events: v.array(
    v.object({ name: v.string(), samples: number, lost: number, throttled: number, frequency: number, total: number }),
  ),
  durationNs: number,
  kernelSampled: flag,
  unresolvedPercent: number,
  unnamedPercent: number,
  scopesExact: flag,
  benchmark: v.nullable(benchmark),
  experiment: v.optional(v.string()),
  sources: v.array(v.object({ name: v.string(), role: codeRole, percent: v.number() })),
  threads: v.array(
    v.object({
      name: v.string(),
      role: v.picklist(['application', 'gc', 'compiler', 'runtime']),
      count: v.number(),
      percent: v.number(),
      measured: flag,
    }),
  ),
  functions: v.array(func),
  /** The section that holds them. */
  stacks: v.nullable(index),
  notes: v.array(v.string()),
});

export const reportSchema = v.object({
  profiles: v.array(profile),
  failures: v.array(v.object({ name: v.string(), message: v.string() })),
});

export const codeSchema = v.object({
  address: integer,
  entries: v.array(integer),
  hits: v.object({
    offsets: v.array(integer),
    samples: v.array(v.number()),
    percents: v.array(v.array(v.number())),
    nsPerOp: v.nullable(v.array(v.number())),
  }),
  targets: v.array(v.tuple([integer, v.string()])),
  /** Hexadecimal. */
  constants: v.array(v.tuple([integer, v.string()])),
  marks: v.array(v.tuple([integer, v.array(v.picklist(MARKS))])),
  scopes: v.array(v.object({ method: v.string(), file: text, line: number, bci: number, text })),
  /** Start, end, indices into `scopes`, and the bytecode. */
  ranges: v.array(v.tuple([integer, integer, v.array(index), text])),
});

export type StoredProfile = v.InferOutput<typeof profile>;
export type StoredCode = v.InferOutput<typeof codeSchema>;
export type CodePlace = v.InferOutput<typeof codePlace>;
