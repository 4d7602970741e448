import { describe, expect, onTestFinished, test } from 'vitest';
import { hotasm, hotasmJson, scratchFolder, start } from '../../support/cli.ts';
import { shareOf } from '../../support/oracles.ts';
import { compiledC } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';
import { announced, stateOf } from '../../support/watch.ts';

describe.each(['perf', 'ptrace'])('--pid with the %s sampler', (sampler) => {
  async function running(milliseconds) {
    const { child } = start(compiledC('faults/subject.c'), ['phases', '100', `${milliseconds}`]);
    onTestFinished(() => child.kill('SIGKILL'));
    return `${await announced(child, 'ready')}`;
  }

  testWith(['gcc'])('profiles a running process, and leaves it running', async () => {
    const pid = await running(60_000);
    const { profiles } = await hotasmJson(['record', '--sampler', sampler, '--pid', pid, '--duration', '1']);
    expect(profiles[0].name).toBe(`subject ${pid}`);
    expect(shareOf(profiles[0], /^second$/)).toBeGreaterThan(80);
    expect(stateOf(pid)).toBe('R');
  });

  testWith(['gcc'])('ends when the process does', async () => {
    const { profiles } = await hotasmJson(['record', '--sampler', sampler, '--pid', await running(3000)]);
    expect(shareOf(profiles[0], /^second$/)).toBeGreaterThan(80);
  });
});

test('a process that has exited is named', async () => {
  const { child, done } = start('true', []);
  await done;
  const result = await hotasm(['record', '--pid', `${child.pid}`], { cwd: scratchFolder() });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(`No process has the id ${child.pid}`) });
});
