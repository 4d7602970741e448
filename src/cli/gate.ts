import type { Command } from 'commander';
import { DEFAULT_MARGIN_PERCENT, isSlowerThan } from '../compare/statistics/verdict.ts';
import type { Comparison } from '../model/comparison.ts';
import { HotasmError } from '../model/errors.ts';
import { EXIT, tell } from './messages.ts';
import { numberBetween } from './options.ts';

export interface VerdictFlags {
  margin?: number;
  failIfSlower?: number;
}

/** What `diff` and `compare` both take. */
export function addVerdictOptions(command: Command): Command {
  const percent =
    (least: number) =>
    (text: string): number =>
      numberBetween(least, 10_000)(text.replace(/%$/, ''));
  return command
    .optionsGroup('Verdict:')
    .option(
      '--margin <percent>',
      `a smaller change counts as the same; default: ${DEFAULT_MARGIN_PERCENT}`,
      percent(0.01),
    )
    .option('--fail-if-slower <percent>', 'exit with 1 when a slowdown of more than this is established', percent(0));
}

/** Sets the exit code for `--fail-if-slower`, and says which cases decided it or could not. */
export function applyGate({ pairs }: Comparison, percent: number | undefined): void {
  if (percent === undefined) return;
  if (pairs.every(({ ratio }) => !ratio)) {
    const remedy = 'Use hotasm compare, or diff profiles of one benchmark.';
    throw new HotasmError('input', `--fail-if-slower has no timing to judge: no case has one on both sides. ${remedy}`);
  }
  for (const { name, ratio } of pairs) {
    if (!ratio) {
      tell(`${name} has no timing on both sides, so the gate passed it by.`);
    } else if (isSlowerThan(ratio, percent)) {
      tell(`${name} is at least ${(100 * (ratio.low! - 1)).toFixed(1)}% slower, past the limit of ${percent}%.`);
      process.exitCode = EXIT.gateFailed;
    } else if (ratio.low === null) {
      tell(`${name} has no interval, so no slowdown can be established. hotasm compare runs enough processes for one.`);
    } else if (ratio.value > 1 + percent / 100 && ratio.low > 1) {
      tell(
        `${name} may be more than ${percent}% slower, but that is not established. Raise compare's --budget to settle it.`,
      );
    }
  }
}
