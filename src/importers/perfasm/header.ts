import type { Benchmark } from '../../model/benchmark.ts';
import { decimal, detached } from '../shared/lines.ts';

// # VM version: JDK 17.0.7, OpenJDK 64-Bit Server VM, 17.0.7+7
const VM = /^# VM version: JDK ([^ ,]+)(?:, (Zing|GraalVM|Eclipse OpenJ9))?/;
// Result "com.acme.Max.max":    Secondary result "com.acme.Max.max:·asm":
const RESULT = /^(?:Result(?: "([^"]+)")?:|Secondary result "([^":]+):)/;
// 6.200 ±(99.9%) 0.063 ns/op [Average]    The ± and its parenthesis rarely survive a change of encoding.
const SCORE = /^ ?(\d+(?:[.,]\d+)?) (?:[^ ]*\d%\) (\d+(?:[.,]\d+)?) )?([^ /]+\/[^ /]+)(?: |$)/;
const MODES: Record<string, string> = { Throughput: 'thrpt', Average: 'avgt', Sampling: 'sample', Single: 'ss' };
const NANOSECONDS: Record<string, number> = { ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9, min: 6e10, m: 6e10 };

/** Follows what JMH prints around perfasm's output: which benchmark ran, on what, and its score. */
export class RunHeader {
  runtime: string | null = null;
  cpu: string | null = null;
  #name: string | null = null;
  #method: string | null = null;
  #parameters: Record<string, string> = {};
  #mode: string | null = null;
  #threads: number | null = null;
  #score: Benchmark['score'] = null;
  #expectsScore = false;

  /** Whether the line starts a benchmark, so that what was read before belongs to another. */
  static starts(text: string): boolean {
    return /^(?:# (?:JMH|VM version:|Benchmark mode:|Benchmark:|Profile:) |Result\b.*:|Secondary result )/.test(text);
  }

  read(slice: string): void {
    if (!this.#expectsScore && !/^[#RSm]/.test(slice)) return;
    const text = detached(slice);
    const [, key, value = ''] = /^(# [A-Za-z ]+|model name) ?: ?(.*)$/.exec(text) ?? [];
    const vm = VM.exec(text);
    const result = RESULT.exec(text);
    const primary = text.startsWith('Result') && result !== null;
    if (vm) this.runtime = `${vm[2] ?? 'HotSpot'} ${vm[1]}`;
    else if (key?.startsWith('model name')) this.cpu = value;
    else if (key === '# Benchmark mode') this.#mode = MODES[value.split(/\W/, 1)[0]!] ?? null;
    else if (key === '# Threads') this.#threads = Number.parseInt(value, 10) || null;
    else if (key === '# Benchmark') this.#begin(value.split(' ', 1)[0]!);
    else if (key === '# Profile') this.#begin(null, value);
    else if (key === '# Parameters') this.#parameters = parametersOf(value);
    else if (result) {
      const method = result[1] ?? result[2];
      if (method && !this.#method?.endsWith(method)) this.#begin(method);
    }
    const score = primary || this.#expectsScore ? SCORE.exec(text.slice(result?.[0].length)) : null;
    if (primary || score) {
      const error = score?.[2] ? decimal(score[2]) : null;
      this.#score = score && { value: decimal(score[1]!), error, unit: score[3]!, mode: this.#mode };
    }
    this.#expectsScore = primary && !score;
  }

  /** `Max.max(size: 1024)`; null where the file names no benchmark. */
  get name(): string | null {
    const parameters = Object.entries(this.#parameters).map(([name, value]) => `${name}: ${value}`);
    const method = this.benchmark?.method;
    return method ? method + (parameters.length > 0 ? `(${parameters.join(', ')})` : '') : this.#name;
  }

  get benchmark(): Benchmark | null {
    if (this.#method === null) return null;
    const nsPerOp = this.#nsPerOp();
    return {
      harness: 'JMH',
      method: this.#method.split('.').slice(-2).join('.'),
      parameters: this.#parameters,
      // JMH prints a 99.9% interval, which stays in `score`.
      timing: nsPerOp ? { nsPerOp, low: null, high: null, rawNsPerOp: null, includesSampling: true } : null,
      score: this.#score,
      offCpuNsPerOp: null,
      unsampledKernelNsPerOp: null,
      otherThreadsNsPerOp: null,
      allocatedBytesPerOp: null,
      counters: {},
    };
  }

  #begin(method: string | null, name: string | null = null): void {
    [this.#method, this.#name, this.#parameters, this.#score] = [method, name, {}, null];
  }

  /** A throughput is the sum over the threads. */
  #nsPerOp(): number | null {
    if (!this.#score?.value) return null;
    const { value, unit } = this.#score;
    const [above = '', below = ''] = unit.split('/');
    const time =
      below === 'op' ? value * NANOSECONDS[above]! : ((this.#threads ?? Number.NaN) * NANOSECONDS[below]!) / value;
    return Number.isFinite(time) ? time : null;
  }
}

// (size = 1024, kind = a, b)
function parametersOf(text: string): Record<string, string> {
  const pairs = text.replace(/^\(|\)$|\) [A-Z].*/g, '').split(/, (?=[\w$]+ =)/);
  return Object.fromEntries(pairs.map((pair) => [pair.split(' =', 1)[0], pair.replace(/^.*? = ?/, '')]));
}
