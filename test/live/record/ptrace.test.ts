import { readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { cliPath, hotasm, scratchFolder, start } from '../../support/cli.ts';
import { compiledC } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';
import { announced, stateOf } from '../../support/watch.ts';

const withGcc = testWith(['gcc']);
const traced = (...words) => ['record', '--sampler', 'ptrace', '--', compiledC('faults/subject.c'), ...words];

async function spinning() {
  const options = { cwd: scratchFolder(), env: { TMPDIR: scratchFolder() } };
  const run = start(process.execPath, [cliPath, ...traced('phases', '100', '60000')], options);
  const pid = await announced(run.child, 'ready');
  onTestFinished(async () => {
    process.kill(pid, 'SIGKILL');
    await run.done;
  });
  return { ...run, pid };
}

const cpuTicks = (pid) => Number(readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ')[13]);
const patiently = { timeout: 30_000 };

withGcc('every signal reaches the program once', async () => {
  const { stdout, code } = await hotasm(traced('signals'), { cwd: scratchFolder() });
  expect([code, stdout.split('\n')[0]]).toEqual([0, 'received 1000']);
});

withGcc('job control stops and continues the program', async () => {
  const { pid } = await spinning();
  process.kill(pid, 'SIGSTOP');
  await expect.poll(() => stateOf(pid), patiently).toMatch(/t/i);
  await new Promise((resolve) => setTimeout(resolve, 100));
  const ticks = cpuTicks(pid);
  await new Promise((resolve) => setTimeout(resolve, 200));
  expect(cpuTicks(pid)).toBe(ticks);
  process.kill(pid, 'SIGCONT');
  await expect.poll(() => cpuTicks(pid), patiently).toBeGreaterThan(ticks + 5);
});

withGcc('the program runs on when hotasm is killed', { repeats: 4 }, async () => {
  const { child, pid } = await spinning();
  child.kill('SIGKILL');
  await expect.poll(() => readFileSync(`/proc/${pid}/status`, 'utf8'), patiently).toMatch(/^TracerPid:\s0$/m);
  const ticks = cpuTicks(pid);
  await expect.poll(() => cpuTicks(pid), patiently).toBeGreaterThan(ticks + 5);
});
