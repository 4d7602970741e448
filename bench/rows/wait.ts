import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Command,
  duration,
  type Figure,
  faster,
  freshScratch,
  hotasm,
  medians,
  type Row,
  run,
} from '../measure.ts';
import { jitdumpVariables, perfRecord, perfSteps } from '../perf.ts';
import { dotnetBuild, dotnetLoop, javac, nodeLoop, typescriptCompiler } from '../programs.ts';

/** Seconds from the exit of the program to that of the profiler around it. */
function secondsAfterExit(profiler: (command: Command) => Command, command: Command, dumps = false): number {
  const folder = freshScratch();
  const stamped = ['sh', '-c', '"$@" >/dev/null && date +%s.%N >exited', 'sh', ...command];
  run(profiler(stamped), { env: dumps ? jitdumpVariables(folder) : {} });
  return Date.now() / 1000 - Number(readFileSync(join(folder, 'exited'), 'utf8'));
}

const record = (command: Command): Command => hotasm('record', '--', ...command);

/** From the target's exit until the report is printed, the profile is saved and hotasm has exited. */
export const wait: Row = {
  needs: ['perf', 'objdump', 'dotnet'],
  *measure(rounds): Generator<Figure> {
    const programs = {
      'a Node loop of 5 s': nodeLoop(100_000),
      'a .NET loop of 5 s': dotnetLoop(100_000),
      'the TypeScript compiler': typescriptCompiler(),
      'dotnet build': dotnetBuild(),
    };
    for (const [name, command] of Object.entries(programs)) {
      const { ours, peer } = medians(rounds, {
        ours: () => secondsAfterExit(record, command),
        peer: () =>
          secondsAfterExit(perfRecord, command, true) +
          perfSteps('perf.data', ['inject', 'report', 'annotate', 'script']),
      });
      yield faster(`Wait after ${name}`, ours, 'perf', peer, 10);
    }
    // perf cannot list Java code without an agent.
    const compile = javac();
    const { ours } = medians(rounds, { ours: () => secondsAfterExit(record, compile) });
    yield { work: 'Wait after javac', ours: duration(ours), peer: '', result: '', target: '', met: null };
  },
};
