import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { shareOf } from '../../support/oracles.ts';
import { compiledC, SPLIT } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';
import { openFolder, startUnprivileged } from '../../support/unprivileged.ts';
import { expectNoStackTrace, profileIn } from '../../support/watch.ts';

const paranoid = Number(readFileSync('/proc/sys/kernel/perf_event_paranoid', 'utf8'));
const denying = (calls) => [compiledC('faults/deny.c'), calls];
const TOOLS = { c: [], node: [], dotnet: ['dotnet'], java: ['java', 'javac'] };

describe.each(Object.keys(SPLIT))('a %s program of a user who is not root', (language) => {
  const test = testWith(['gcc', ...TOOLS[language]], { 'perf_event_paranoid at 2 or lower': paranoid <= 2 });

  test('has the same shares with perf events, and with ptrace where seccomp denies them', async () => {
    const record = async (wrapper) => {
      const [cwd, temporary] = [openFolder(), openFolder()];
      const args = ['record', '-f', 'json', '--', ...SPLIT[language](80_000)];
      const profile = profileIn(await startUnprivileged(args, { wrapper, cwd, env: { TMPDIR: temporary } }).done);
      expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
      expect(profile.functions[0].instructions.length).toBeGreaterThan(5);
      expect([...readdirSync(cwd), ...readdirSync(temporary)]).toEqual([expect.stringMatching(/\.hotasm$/)]);
      return profile;
    };
    const [free, denied] = [await record([]), await record(denying('perf'))];
    expect(free).toMatchObject({ sampler: 'perf', kernelSampled: paranoid < 2 });
    expect(denied).toMatchObject({
      sampler: 'ptrace',
      notes: expect.arrayContaining([expect.stringMatching(/seccomp/)]),
    });
    for (const name of [/light/, /heavy/]) {
      expect(shareOf(free, name)).toBeGreaterThan(15);
      expect(Math.abs(shareOf(denied, name) - shareOf(free, name))).toBeLessThan(5);
    }
  });
});

testWith(['gcc'])('a refused sampler says what to change, and the program does not run', async () => {
  const cwd = openFolder();
  const refused = async (calls, ...options) => {
    const args = ['record', ...options, '--', 'touch', 'ran'];
    const result = await startUnprivileged(args, { wrapper: denying(calls), cwd }).done;
    expectNoStackTrace(result);
    expect(result.code).toBe(3);
    return result.stderr;
  };
  expect(await refused('perf', '--sampler', 'perf')).toMatch(/perf_event_open is refused.*seccomp.*PERFMON/);
  expect(await refused('perf+ptrace')).toMatch(/PERFMON[\s\S]*ptrace is refused.*SYS_PTRACE/);
  expect(readdirSync(cwd)).toEqual([]);
});

testWith(['gcc'])('doctor finds which sampler works, with a remedy for each gap', async () => {
  const diagnose = async (wrapper) => {
    const { code, stdout } = await startUnprivileged(['doctor', '--format', 'json'], { wrapper }).done;
    const { checks } = JSON.parse(stdout);
    for (const { status, remedy } of checks) expect(remedy === null).toBe(status === 'ok');
    return [code, ...['perf', 'ptrace', 'Node'].map((name) => checks.find((check) => check.name === name).status)];
  };
  expect(await diagnose(denying('perf'))).toEqual([0, 'missing', 'ok', 'ok']);
  expect(await diagnose(denying('perf+ptrace'))).toEqual([3, 'missing', 'missing', 'ok']);
});
