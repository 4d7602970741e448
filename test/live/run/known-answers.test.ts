import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dotnetTest, jmhClasspath, jmhTest, profilesOf, programs, run, sumOf } from './support.ts';

const LANGUAGES = [
  { file: 'cases.ts', it: test, options: [] },
  { file: 'Cases.cs', it: dotnetTest, options: [] },
  { file: 'Cases.java', it: jmhTest, options: ['--classpath', jmhClasspath] },
];

describe.each(LANGUAGES)('$file', ({ file, it, options }) => {
  const benchmark = [join(programs, file), ...options];
  const profileOf = async (name, ...more) => (await profilesOf([...benchmark, '--filter', name, ...more]))[0];

  for (const sampler of ['perf', 'ptrace']) {
    it(`splits 1:3 and leaves out a set-up that is longer than the measurement, with ${sampler}`, async () => {
      const profile = await profileOf('split', '--sampler', sampler);
      const [light, heavy] = [sumOf(profile, 'light', 'samples'), sumOf(profile, 'heavy', 'samples')];
      const found = JSON.stringify([profile.events, profile.sources, profile.notes]);
      expect(light + heavy, found).toBeGreaterThan(10);
      const room = 0.02 + 5 * Math.sqrt((0.25 * 0.75) / (light + heavy));
      expect(Math.abs(light / (light + heavy) - 0.25)).toBeLessThan(room);
      expect(sumOf(profile, 'burnInSetUp')).toBeLessThan(0.5);
      expect(profile.sampler).toBe(sampler);

      const { timing, benchmark, functions } = profile;
      expect(timing.includesSampling).toBe(false);
      expect(timing.low).toBeLessThan(timing.nsPerOp);
      expect(timing.high).toBeGreaterThan(timing.nsPerOp);
      const shared = functions.reduce((sum, { nsPerOp }) => sum + (nsPerOp ?? 0), 0);
      const unsampled = benchmark.offCpuNsPerOp + (benchmark.unsampledKernelNsPerOp ?? 0);
      expect((shared + unsampled) / timing.rawNsPerOp).toBeCloseTo(1, 2);
      const [hottest] = functions;
      const instructions = hottest.instructions.reduce((sum, { nsPerOp }) => sum + (nsPerOp ?? 0), 0);
      expect(instructions / hottest.nsPerOp).toBeCloseTo(1, 2);
    });
  }

  if (file !== 'cases.ts') {
    it('leaves out the set-up and clean-up of each iteration', async () => {
      const profile = await profileOf('betweenIterations');
      expect(sumOf(profile, 'light', 'samples')).toBeGreaterThan(50);
      expect(sumOf(profile, 'burnInSetUp')).toBeLessThan(0.5);
    });
  }

  it('shows sleep as time off the CPU', async () => {
    const { timing, benchmark, functions } = await profileOf('sleeps');
    expect(benchmark.offCpuNsPerOp / timing.rawNsPerOp).toBeGreaterThan(0.8);
    expect(functions.reduce((sum, { nsPerOp }) => sum + (nsPerOp ?? 0), 0) / timing.rawNsPerOp).toBeLessThan(0.2);
    expect(benchmark.counters['context-switches']).toBeGreaterThan(0.8);
  });

  it('shows work on other threads apart', async () => {
    const profile = await profileOf('besideThread');
    expect(sumOf(profile, 'elsewhere')).toBeGreaterThan(10);
    expect(sumOf(profile, 'elsewhere', 'nsPerOp')).toBe(0);
    expect(profile.benchmark.otherThreadsNsPerOp).toBeGreaterThan(0.1 * sumOf(profile, 'light', 'nsPerOp'));
    expect(profile.threads.find(({ measured }) => !measured).percent).toBeGreaterThan(10);
  });

  it('shows the overhead of the harness beside a one-nanosecond benchmark', async () => {
    const { timing, notes, sources } = await profileOf('nano');
    expect(notes.join('\n')).toMatch(/harness's loop/);
    // JMH subtracts nothing, and its loop is the benchmark's own code.
    if (file === 'Cases.java') return void expect(timing.nsPerOp).toBe(timing.rawNsPerOp);
    expect(timing.nsPerOp).toBeLessThan(timing.rawNsPerOp);
    expect(sources.find(({ role }) => role === 'harness').percent).toBeGreaterThan(3);
  });

  it('goes on after a case that throws or hangs', async () => {
    const { code, failures } = await run([...benchmark, '--filter', 'failsBy*', '--timeout', '8']);
    const messageOf = (word) => failures.find(({ name }) => name.includes(word)).message;
    expect(code).toBe(3);
    expect(messageOf('Hanging')).toMatch(/no progress for 8 s.*--timeout/);
    expect(messageOf('Throwing')).toContain('thrown on purpose');
    expect(messageOf('Throwing')).toMatch(new RegExp(`${file}:(line )?\\d+`));
    expect(messageOf('Throwing').split('\n').length).toBeLessThan(5);
  });
});
