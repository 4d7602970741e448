import { inspect } from 'node:util';
import { HotasmError } from '../../model/errors.ts';
import type { ListedCase } from '../listing.ts';

type Values = Record<string, unknown>;

export interface BenchmarkFunction {
  (input: unknown): unknown;
  /** Lists of values by name. They replace the module's `params`. */
  params?: unknown;
  /** Makes the benchmark's argument from the parameters, once and untimed. */
  setup?(values: Values): unknown;
}

export interface ModuleCase extends ListedCase {
  run: BenchmarkFunction;
  values: Values;
}

const MAX_CASES = 10_000;

function combinations(params: unknown): Values[] {
  let rows: Values[] = [{}];
  const lists = Object.entries(params ?? {});
  for (const [name, list] of lists) {
    if (Array.isArray(params) || !Array.isArray(list) || list.length === 0) {
      throw new HotasmError(
        'input',
        '`params` must give a list of values for each name, as { size: [10, 1000] } does.',
      );
    }
    if (rows.length * list.length > MAX_CASES) {
      throw new HotasmError('input', `\`params\` makes more than ${MAX_CASES} cases. Give fewer values.`);
    }
    rows = rows.flatMap((row) => list.map((value) => ({ ...row, [name]: value })));
  }
  return rows;
}

function label(value: unknown): string {
  const text = typeof value === 'string' ? value : inspect(value, { depth: 0, breakLength: Infinity, compact: true });
  return text.length > 40 ? `${text.slice(0, 39)}…` : text;
}

function isBenchmark(value: unknown): value is BenchmarkFunction {
  return typeof value === 'function' && !/^class\b/.test(String(value));
}

/** The cases of a module, in the order of their names. */
export function casesOf(namespace: Values): ModuleCase[] {
  // CommonJS exports arrive as the default export, and newer Node repeats them as `module.exports`.
  const { 'module.exports': _, ...named } = namespace;
  const exported = named.default?.constructor === Object ? { ...named.default, ...named } : named;
  return Object.entries(exported).flatMap(([name, run]) => {
    if (!isBenchmark(run)) return [];
    return combinations(run.params ?? (exported as Values).params).map((values) => ({
      // The compiler names an anonymous default export after its file.
      method: name === 'default' ? run.name.replace(/.*_default$/, '') || name : name,
      parameters: Object.fromEntries(Object.entries(values).map(([key, value]) => [key, label(value)])),
      dropsOutliers: true,
      run,
      values,
    }));
  });
}
