import { type Command, type Figure, hotasm, inTurns, median, type Row, run } from '../measure.ts';
import { jitdumpVariables, perfRecord } from '../perf.ts';
import { cLoop, typescriptCompiler } from '../programs.ts';

/** The seconds that the program itself takes, under a profiler or alone. */
function ownSeconds(profiler: (command: Command) => Command, command: Command, env = {}): number {
  const timed = ['bash', '-c', 'TIMEFORMAT="took %R"; time "$@" >/dev/null', 'bash', ...command];
  return Number(/took ([\d.]+)/.exec(run(profiler(timed), { env: { ...env, LC_ALL: 'C' } }).stderr)![1]);
}

export const slowdown: Row = {
  needs: ['perf', 'gcc'],
  *measure(rounds): Generator<Figure> {
    const programs = { 'a C loop': cLoop(40_000), 'the TypeScript compiler': typescriptCompiler() };
    for (const [name, command] of Object.entries(programs)) {
      const times = inTurns(2 * rounds + 1, {
        alone: () => ownSeconds((same) => same, command),
        ours: () => ownSeconds((timed) => hotasm('record', '-e', 'cpu-clock', '--', ...timed), command),
        peer: () => ownSeconds(perfRecord, command, jitdumpVariables('.')),
      });
      const percent = (seconds: number[]): number => 100 * (median(seconds) / median(times.alone) - 1);
      const [ours, peer] = [percent(times.ours), percent(times.peer)];
      yield {
        work: `Slowdown of ${name} at 4,999 Hz`,
        ours: `${ours.toFixed(1)}%`,
        peer: `perf record: ${peer.toFixed(1)}%`,
        result: `${(ours - peer).toFixed(1)} points more`,
        target: '1 point',
        met: ours - peer <= 1,
      };
    }
  },
};
