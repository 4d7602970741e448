import { parseArgs } from 'node:util';
import { HotasmError } from '../../model/errors.ts';

export interface Settings {
  /** Null fits the count to `budgetMs`. */
  iterations: number | null;
  iterationMs: number;
  budgetMs: number;
  /** Null warms up until the code has settled. */
  warmupMs: number | null;
}

const USAGE = 'A JavaScript benchmark takes --iterations <count>, --iteration-time <ms> and --warmup <ms> after --.';

/** Reads the arguments after `--`. */
export function readSettings(args: readonly string[], brief: boolean): Settings {
  const option = { type: 'string' } as const;
  let values: Record<string, string | undefined>;
  try {
    ({ values } = parseArgs({
      args: [...args],
      options: { iterations: option, 'iteration-time': option, warmup: option },
    }));
  } catch (error) {
    throw new HotasmError('input', `${(error as Error).message.split(/\. |\n/)[0]}. ${USAGE}`);
  }
  const wholeNumber = (name: string, least: number): number | null => {
    const text = values[name];
    if (text === undefined) return null;
    if (/^\d{1,7}$/.test(text) && Number(text) >= least) return Number(text);
    throw new HotasmError('input', `--${name} takes a whole number from ${least} to 9999999, not "${text}".`);
  };
  return {
    iterations: wholeNumber('iterations', 1),
    iterationMs: wholeNumber('iteration-time', 1) ?? (brief ? 25 : 50),
    budgetMs: brief ? 500 : 1500,
    warmupMs: wholeNumber('warmup', 0),
  };
}
