import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Figure,
  faster,
  freshScratch,
  hotasm,
  input,
  inTurns,
  median,
  type Row,
  repository,
  run,
} from '../measure.ts';
import { agreement, type Timing, timingIn } from '../timing.ts';

const EXAMPLE = join(repository, 'examples/Max.java');
const SETTINGS = ['-f', '1', '-wi', '3', '-w', '1', '-i', '6', '-r', '1'];

interface Run {
  seconds: number;
  timing: Timing;
}

function plainJmh(classpath: string, ...options: string[]): Run {
  const folder = freshScratch();
  const main = ['java', '-cp', classpath, 'org.openjdk.jmh.Main'];
  const { seconds } = run([...main, 'withBranch', ...SETTINGS, '-rf', 'json', '-rff', 'result.json', ...options]);
  const { score, scoreConfidence } = JSON.parse(readFileSync(join(folder, 'result.json'), 'utf8'))[0].primaryMetric;
  return { seconds, timing: { nsPerOp: score, low: scoreConfidence[0], high: scoreConfidence[1] } };
}

export const jmh: Row = {
  needs: ['JMH_CLASSPATH', 'java', 'javac', 'perf'],
  *measure(rounds): Generator<Figure> {
    const jars = process.env.JMH_CLASSPATH!;
    const classes = input('jmh-classes', (folder) => run(['javac', '-cp', jars, '-d', folder, EXAMPLE]));
    const profile = hotasm('run', EXAMPLE, '--classpath', jars, '--filter', '*withBranch*');
    run([...profile, '--list']);
    const runs = inTurns(rounds, {
      plain: () => plainJmh(`${classes}:${jars}`),
      perfasm: () => plainJmh(`${classes}:${jars}`, '-prof', 'perfasm:events=cpu-clock;frequency=4999'),
      ours: (): Run => {
        const { seconds, stdout } = run([...profile, '--format', 'json', '--', ...SETTINGS]);
        return { seconds, timing: timingIn(stdout) };
      },
    });
    const time = (name: keyof typeof runs): number => median(runs[name].map(({ seconds }) => seconds));
    const timings = (name: keyof typeof runs): Timing[] => runs[name].map(({ timing }) => timing);
    const work = `Time added to a JMH run of ${time('plain').toFixed(1)} s`;
    yield faster(work, time('ours') - time('plain'), 'perfasm', time('perfasm') - time('plain'), 10);
    yield agreement('The time of a JMH benchmark', timings('ours'), timings('plain'));
  },
};
