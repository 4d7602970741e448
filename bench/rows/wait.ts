import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Command,
  duration,
  type Figure,
  faster,
  freshScratch,
  hotasm,
  inTurns,
  median,
  type Row,
  run,
} from '../measure.ts';
import { jitdumpVariables, perfRecord, perfSteps } from '../perf.ts';
import { dotnetBuild, dotnetLoop, javac, nodeLoop, typescriptCompiler } from '../programs.ts';

/** In seconds from the exit of the program. */
interface Waits {
  /** Until the profiler's last word on standard output. */
  report: number;
  exit: number;
}

function waitsAfter(profiler: (command: Command) => Command, command: Command, dumps = false): Waits {
  const folder = freshScratch();
  const stamped = ['sh', '-c', '"$@" >/dev/null && date +%s.%N >exited', 'sh', ...command];
  run(['sh', '-c', 'exec "$@" >report', 'sh', ...profiler(stamped)], { env: dumps ? jitdumpVariables(folder) : {} });
  const exited = Number(readFileSync(join(folder, 'exited'), 'utf8'));
  return { report: statSync(join(folder, 'report')).mtimeMs / 1000 - exited, exit: Date.now() / 1000 - exited };
}

function ours(command: Command): Waits {
  return waitsAfter((stamped) => hotasm('record', '--', ...stamped), command);
}

function perf(command: Command): Waits {
  const { exit } = waitsAfter(perfRecord, command, true);
  const seconds = exit + perfSteps('perf.data', ['inject', 'report', 'annotate', 'script']);
  return { report: seconds, exit: seconds };
}

function middle(runs: readonly Waits[], field: keyof Waits): number {
  return median(runs.map((waits) => waits[field]));
}

function shown(runs: readonly Waits[]): string {
  return `${duration(middle(runs, 'report'))} (saved at ${duration(middle(runs, 'exit'))})`;
}

export const wait: Row = {
  needs: ['perf', 'objdump', 'dotnet'],
  *measure(rounds): Generator<Figure> {
    const programs = {
      'a Node loop': nodeLoop(100_000),
      'a .NET loop': dotnetLoop(100_000),
      'the TypeScript compiler': typescriptCompiler(),
      'dotnet build': dotnetBuild(),
    };
    for (const [name, command] of Object.entries(programs)) {
      const runs = inTurns(rounds, { ours: () => ours(command), perf: () => perf(command) });
      const figure = faster(`Wait after ${name}`, middle(runs.ours, 'report'), 'perf', middle(runs.perf, 'report'), 10);
      yield { ...figure, ours: shown(runs.ours) };
    }
    // perf cannot list Java code without an agent.
    const compile = javac();
    const runs = inTurns(rounds, { ours: () => ours(compile) });
    yield { work: 'Wait after javac', ours: shown(runs.ours), peer: '', result: '', target: '', met: null };
  },
};
