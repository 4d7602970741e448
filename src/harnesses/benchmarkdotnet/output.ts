import type { Message } from '../messages.ts';

// WorkloadActual   3: 4194304 op, 50331648.00 ns, 12.0000 ns/op
const ITERATION = /(Workload|Overhead)Actual +\d+: (\d+) op, (\d+(?:\.\d+)?) ns, /;
// Collections of each generation, bytes and operations:  // GC:  12 0 0 100663296 4194304
const ALLOCATION = /\/\/ GC: +\d+ \d+ \d+ (\d+) ([1-9]\d*)\s*$/;

/** Its comments, unless they report an error, and its iterations. */
export const ROUTINE_OUTPUT = /^\/\/ (?!!|ERROR| +\* )|^(Workload|Overhead)[A-Z][a-z]+ +\d+: /;

/** What BenchmarkDotNet's engine prints. The benchmark's own output may precede it in the line. */
export function readLine(line: string): Message | null {
  const [, kind, count, nanoseconds] = ITERATION.exec(line) ?? [];
  const operations = Number(count);
  const nsPerOp = Number(nanoseconds) / operations;
  if (Number.isFinite(nsPerOp)) {
    return kind === 'Workload' ? { type: 'result', operations, nsPerOp } : { type: 'overhead', nsPerOp };
  }
  const [, bytes, allocating] = ALLOCATION.exec(line) ?? [];
  return bytes ? { type: 'allocated', bytesPerOp: Math.round(Number(bytes) / Number(allocating)) } : null;
}
