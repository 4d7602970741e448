import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.ts';
import { expectRefusal, folderWith, jmhClasspath, jmhTest, profilesOf, programs, run, sumOf } from './support.ts';

const JMH = ['--classpath', jmhClasspath];
const QUICK = ['--', '-wi', '1', '-w', '200ms', '-i', '4', '-r', '60ms'];
const cases = join(programs, 'Cases.java');

const PASTED = `\uFEFFimport org.openjdk.jmh.annotations.*;
// public class Decoy
@State(Scope.Benchmark) @Fork(value = 2, warmups = 1, jvmArgsAppend = "-Dmine=kept") @Threads(2)
public class Pasted {
  @Param({"16", "a\\"b"}) String size;
  @Setup public void check() { if (!"kept".equals(System.getProperty("mine"))) throw new Error("lost"); }
  @Benchmark public byte[] allocate() { return new byte[16]; }
}`;

jmhTest("keeps a pasted file's parameters, threads, forks and JVM arguments, and reuses its build", async () => {
  const cwd = folderWith({ 'any name.java': PASTED });
  const listed = await run(['any name.java', ...JMH, '--list'], { cwd });
  expect(listed.stdout).toBe('Pasted.allocate(size: 16)\nPasted.allocate(size: a"b)\n');
  const { profiles, stderr } = await run(['any name.java', ...JMH, '--filter', '*a"b*', ...QUICK, '-prof', 'gc'], {
    cwd,
  });
  expect(profiles, stderr).toHaveLength(1);
  expect(stderr).not.toContain('building');
  const [{ notes, benchmark, threads }] = profiles;
  expect(notes.join()).toContain('over 2 processes');
  expect(benchmark.score).toMatchObject({ unit: 'ops/s', mode: 'thrpt' });
  expect(benchmark.allocatedBytesPerOp).toBeCloseTo(32, 0);
  expect(threads.filter(({ measured }) => measured).reduce((sum, { count }) => sum + count, 0)).toBe(2);
  await expectRefusal(['any name.java', ...JMH, '--', '-nonsense'], { cwd }, 2, /JMH refuses its arguments/);
});

jmhTest('runs every mode, with the time of one operation in each', async () => {
  const profiles = await profilesOf([cases, ...JMH, '--filter', 'sleeps', ...QUICK, '-bm', 'all']);
  expect(profiles.map(({ benchmark }) => benchmark.parameters.mode)).toEqual(['thrpt', 'avgt', 'sample', 'ss']);
  // A sleep of 2 ms cannot be shorter, and a wrong unit would be off by a thousand.
  for (const { timing } of profiles) expect(Math.floor(Math.log10(timing.nsPerOp / 1.9e6) / 2.5)).toBe(0);
});

jmhTest('leaves the set-up out of a single shot, and says that its time includes sampling', async () => {
  const [profile] = await profilesOf([cases, ...JMH, '--filter', 'split', '--', '-bm', 'ss', '-bs', '5000']);
  expect(profile.timing.includesSampling).toBe(true);
  expect(sumOf(profile, 'heavy')).toBeGreaterThan(30);
  expect(profile.sourceLines.map(({ text }) => text).join()).toContain('state = state * state ^ i');
  expect(sumOf(profile, 'burnInSetUp')).toBeLessThan(0.5);
});

jmhTest('runs a jar, also without a fork', async () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'classes'));
  const processor = 'org.openjdk.jmh.generators.BenchmarkProcessor';
  execFileSync('javac', ['-cp', jmhClasspath, '-processor', processor, '-d', 'classes', cases], { cwd });
  execFileSync('jar', ['cf', 'benchmarks.jar', '-C', 'classes', '.'], { cwd });
  await expectRefusal(['benchmarks.jar'], { cwd }, 2, /does not contain JMH.*--classpath/);
  const [profile] = await profilesOf(['benchmarks.jar', ...JMH, '--filter', 'besideThread', ...QUICK, '-f', '0'], {
    cwd,
  });
  // Without a fork JMH cannot forbid inlining.
  expect(sumOf(profile, '(light|besideThread\\w*)', 'nsPerOp')).toBeGreaterThan(0);
  expect(sumOf(profile, 'elsewhere', 'nsPerOp')).toBe(0);
});

jmhTest("shows a compile error against the user's file and line", async () => {
  const cwd = folderWith({ 'Bad.java': 'public class Other {\n  int f() { return missing; }\n}' });
  await expectRefusal(['Bad.java', ...JMH], { cwd }, 3, `${cwd}/Bad.java:2: error: cannot find symbol`);
});

test('names a missing JDK', async () => {
  const options = { cwd: folderWith({ 'A.java': '' }), env: { PATH: scratchFolder(), JAVA_HOME: '' } };
  await expectRefusal(['A.java'], options, 3, /needs a JDK.*adoptium/);
});
