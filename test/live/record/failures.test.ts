import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cliPath, hotasm, hotasmJson, scratchFolder, start } from '../../support/cli.ts';
import { shareOf } from '../../support/oracles.ts';
import { compiledC, SPLIT } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';
import { announced, expectNoStackTrace, profileIn, stateOf } from '../../support/watch.ts';

const withGcc = testWith(['gcc']);
const subject = () => compiledC('faults/subject.c');

/** Starts a recording with its own working and temporary folders. */
function recording(args) {
  const [cwd, temporary] = [scratchFolder(), scratchFolder()];
  const run = start(process.execPath, [cliPath, 'record', '-f', 'json', ...args], { cwd, env: { TMPDIR: temporary } });
  const expectOnlyProfile = async () => {
    expect(readdirSync(temporary)).toEqual([]);
    expect(readdirSync(cwd)).toEqual([expect.stringMatching(/\.hotasm$/)]);
    return (await hotasmJson(['report', join(cwd, readdirSync(cwd)[0])])).profiles[0];
  };
  return { ...run, cwd, temporary, expectOnlyProfile };
}

test('a missing command is named with its remedy, and nothing is saved', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'app.js'), '');
  const missing = await hotasm(['record', '--', 'no-such-program'], { cwd });
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining('no program named "no-such-program"') });
  const script = await hotasm(['record', '--', 'app.js'], { cwd });
  expect(script).toMatchObject({ code: 2, stderr: expect.stringContaining('node app.js') });
  expect(readdirSync(cwd)).toEqual(['app.js']);
});

test('a run too short to mean anything says so', async () => {
  const { profiles } = await hotasmJson(['record', '--', 'true']);
  expect(profiles[0].notes[0]).toMatch(/too short.*--frequency/);
});

test('an existing profile is never overwritten', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'true.hotasm'), 'precious');
  await hotasm(['record', '--', 'true'], { cwd });
  expect(readdirSync(cwd).sort()).toEqual(['true-2.hotasm', 'true.hotasm']);
  expect(readFileSync(join(cwd, 'true.hotasm'), 'utf8')).toBe('precious');
});

describe.each(['perf', 'ptrace'])('with the %s sampler', (sampler) => {
  const record = (command) => recording(['--sampler', sampler, '--', ...command]);

  test('the program gets its input, arguments and variables as they were', async () => {
    const script = 'cat; printf "[%s]" "$@"; exit';
    const words = ['a b', '$HOME', '', '*'];
    const options = { cwd: scratchFolder(), input: 'typed', env: { 'Odd:Name': 'kept' } };
    const common = ['record', '--sampler', sampler, '--'];
    expect((await hotasm([...common, 'sh', '-c', script, 'sh', ...words], options)).stdout).toMatch(
      /^typed\[a b\]\[\$HOME\]\[\]\[\*\]/,
    );
    expect((await hotasm([...common, 'printenv', 'Odd:Name'], options)).stdout).toMatch(/^kept\n/);
  });

  withGcc('a program that exits non-zero is reported and saved', async () => {
    const run = record(['sh', '-c', '"$0" phases 300 0; exit 7', subject()]);
    const result = await run.done;
    expect(shareOf(profileIn(result, 3), /^first$/)).toBeGreaterThan(80);
    expect(result.stderr).toContain('exit code 7');
    await run.expectOnlyProfile();
  });

  withGcc('a crash is named by its signal', async () => {
    const result = await record([subject(), 'crash']).done;
    expect(shareOf(profileIn(result, 3), /^first$/)).toBeGreaterThan(80);
    expect(result.stderr).toContain('SIGSEGV');
  });

  withGcc('SIGKILL of the program keeps what was recorded', async () => {
    const run = record([subject(), 'phases', '300', '60000']);
    process.kill(await announced(run.child, 'ready'), 'SIGKILL');
    const result = await run.done;
    expect(result.stderr).toContain('SIGKILL');
    expect(shareOf(profileIn(result, 3), /^(first|second)$/)).toBeGreaterThan(80);
    expect((await run.expectOnlyProfile()).functions).toEqual(profileIn(result, 3).functions);
  });

  withGcc('Ctrl-C ends the program and its children, and keeps what was recorded', async () => {
    const run = record(['sh', '-c', '"$0" stubborn & wait', subject()]);
    const pid = await announced(run.child, 'ready');
    run.child.kill('SIGINT');
    expect(shareOf(profileIn(await run.done, 130), /^first$/)).toBeGreaterThan(0);
    await run.expectOnlyProfile();
    await expect.poll(() => stateOf(pid)).toBeNull();
  });

  test('Ctrl-C at any moment from start to save leaves a whole profile or nothing', async () => {
    for (const milliseconds of [30, 80, 120, 160, 220, 300, 400, 550, 700]) {
      const run = record(SPLIT.node(4000));
      const timer = setTimeout(() => run.child.kill('SIGINT'), milliseconds);
      const result = await run.done;
      clearTimeout(timer);
      expectNoStackTrace(result);
      expect([0, 130, 'SIGINT']).toContain(result.code ?? result.signal);
      if (result.signal && readdirSync(run.cwd).length === 0) expect(readdirSync(run.temporary)).toEqual([]);
      else await run.expectOnlyProfile();
    }
  });

  withGcc('--delay and --duration keep only their window, and --stop ends the program', async () => {
    const window = ['--sampler', sampler, '--delay', '1.5', '--duration', '0.5', '--stop'];
    const run = recording([...window, '--', subject(), 'phases', '50', '60000']);
    const pid = await announced(run.child, 'ready');
    const profile = profileIn(await run.done);
    expect(shareOf(profile, /^first$/)).toBe(0);
    expect(shareOf(profile, /^second$/)).toBeGreaterThan(80);
    expect(profile.events[0].samples).toBeLessThan(0.6 * profile.events[0].frequency);
    expect(stateOf(pid)).toBeNull();
  });
});
