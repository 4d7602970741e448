import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, scratchFolder } from '../../support/cli.ts';
import { expectRefusal, folderWith, profilesOf, programs, run } from './support.ts';

const recording = join(programs, 'jmh-recording');
const example = join(repository, 'examples/Max.java');

/** A JDK that replays the recording, and a Maven that runs this script in a folder with a jar. */
function replayingTools(maven = '') {
  const bin = folderWith({
    java: `#!/bin/sh\nexec "${process.execPath}" "${recording}/java.mjs" "$@"`,
    javac: '#!/bin/sh',
    mvn: `#!/bin/sh\nhere=$(dirname "$0")\n${maven}`,
  });
  for (const name of readdirSync(bin)) chmodSync(join(bin, name), 0o755);
  return { bin, env: { PATH: `${bin}:${process.env.PATH}`, JAVA_HOME: '', XDG_CACHE_HOME: scratchFolder() } };
}

/** The scores that JMH printed for the iterations that were not sampled: all but every other one of the first fork. */
function printedScores(index) {
  const forks = readFileSync(join(recording, `output-${index}.txt`), 'utf8')
    .split('# Fork:')
    .slice(1);
  const [first, second] = forks.map((text) => [...text.matchAll(/^Iteration +\d+: (\S+)/gm)].map(([, n]) => Number(n)));
  return [...first.filter((_, iteration) => iteration % 2 === 0), ...second];
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

test('gives the figures that JMH printed, from a recording of it', async () => {
  const { bin, env } = replayingTools();
  const [throughput, average] = await profilesOf([example, '--classpath', bin], { env });
  expect(throughput.name).toBe('Max.withBranch(size: 10000, mode: thrpt)');
  expect(printedScores(0)).toHaveLength(8);
  expect(throughput.benchmark.score).toMatchObject({
    value: expect.closeTo(mean(printedScores(0)), 2),
    unit: 'ops/ms',
  });
  expect(throughput.timing.nsPerOp / mean(printedScores(0).map((score) => 1e6 / score))).toBeCloseTo(1, 3);
  expect(average.timing.nsPerOp).toBeCloseTo(mean(printedScores(1)), 2);
  expect(average.notes.join()).toContain('over 2 processes');
});

test('asks Maven for JMH once, and again when the jars are gone', async () => {
  const { bin, env } = replayingTools(
    'grep -q jmh-generator-annprocess pom.xml && touch "$here/jmh.jar" && echo "$here/jmh.jar" > classpath',
  );
  const resolves = async () => {
    const { code, stderr } = await run([example, '--filter', '*avgt*'], { env });
    expect(code, stderr).toBe(0);
    return stderr.includes('resolving JMH');
  };
  expect([await resolves(), await resolves()]).toEqual([true, false]);
  rmSync(join(bin, 'jmh.jar'));
  expect(await resolves()).toBe(true);
});

test('offers --classpath when Maven fails', async () => {
  const { env } = replayingTools(
    'printf "\\033[0m[ERROR] No route to the repository -> [Help 1]\\n[ERROR] Re-run"; exit 1',
  );
  await expectRefusal([example], { env }, 3, /No route to the repository\n.*--classpath/);
  await expectRefusal([example, '--classpath', 'lost.jar'], { env }, 2, /lost\.jar in --classpath does not exist/);
});
