// The pipeline that hotasm replaces, as .NET's benchmark bot runs it.
import { type Command, run } from './measure.ts';

export const PERF: Command = ['perf', '--buildid-dir', '.debug'];

export function perfRecord(command: Command, frequency = 4999, file = 'perf.data'): Command {
  return [...PERF, 'record', '-k', '1', '-g', '-e', 'cpu-clock', '-F', `${frequency}`, '-o', file, '--', ...command];
}

/** Makes Node and .NET write jitdumps into `folder`. perf needs W^X off to follow .NET's code. */
export function jitdumpVariables(folder: string): Record<string, string> {
  return {
    NODE_OPTIONS: '--perf-prof',
    DOTNET_PerfMapEnabled: '2',
    DOTNET_PerfMapStubGranularity: '2',
    DOTNET_PerfMapJitDumpPath: folder,
    DOTNET_EnableWriteXorExecute: '0',
  };
}

const STEPS = {
  inject: ['inject', '--jit', '-o', 'injected.data'],
  report: ['report', '--no-children', '--percent-limit', '2', '--stdio'],
  annotate: ['annotate', '--stdio2', '--percent-limit', '2', '-M', 'intel'],
  script: ['script'],
};

/** The seconds that these steps take on a recording. */
export function perfSteps(file: string, steps: readonly (keyof typeof STEPS)[]): number {
  const seconds = steps.map((step) => {
    const source = step === 'inject' ? file : 'injected.data';
    return run([...PERF, ...STEPS[step], '-i', source], { stdio: ['ignore', 'ignore', 'pipe'] }).seconds;
  });
  return seconds.reduce((sum, each) => sum + each);
}
