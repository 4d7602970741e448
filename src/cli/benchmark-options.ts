import type { Command } from 'commander';
import type { PrepareOptions } from '../harnesses/harness.ts';
import { numberBetween } from './options.ts';

export interface BenchmarkFlags {
  filter?: string;
  runtime?: string;
  classpath?: string;
  timeout?: number;
}

/** What `run` and `compare` both take. */
export function addBenchmarkOptions(command: Command): Command {
  return command
    .optionsGroup('Benchmark:')
    .option('--filter <glob>', 'the cases to run')
    .option('--runtime <path>', 'the node, java, dotnet or corerun to use')
    .option('--classpath <path>', 'jars to use instead of resolving JMH through Maven')
    .option(
      '--timeout <s>',
      'end a case that makes no progress for this long; default: 120',
      numberBetween(0.1, 86_400),
    );
}

export function prepareOptionsOf({ runtime, classpath, timeout }: BenchmarkFlags): PrepareOptions {
  return { runtime, classpath, timeoutSeconds: timeout };
}
