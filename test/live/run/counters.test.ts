import { expect, test } from 'vitest';
import { startCounting } from '../../../src/record/counters.ts';
import { start } from '../../support/cli.ts';
import { announced } from '../../support/watch.ts';

const PAGES = 2000;
// It touches its pages between two signals, and is asleep whenever the counters are read.
const PROGRAM = `
  process.once('SIGUSR2', () => {
    globalThis.kept = Array.from({ length: ${PAGES} / 50 }, () => Buffer.allocUnsafeSlow(50 * 4096).fill(1));
    console.log('done', process.pid);
  });
  setInterval(() => {}, 1e6);
  console.log('ready', process.pid);`;

async function usageOf(events?: string[]) {
  const { child, done } = start(process.execPath, ['-e', PROGRAM]);
  try {
    const pid = await announced(child, 'ready');
    const stop = startCounting(pid, [pid], events);
    const finished = announced(child, 'done');
    child.kill('SIGUSR2');
    await finished;
    return stop();
  } finally {
    child.kill();
    await done;
  }
}

test('counts with perf events what /proc counts', async () => {
  const { counters, cpuNs } = await usageOf(['minor-faults']);
  expect(cpuNs).toBeGreaterThan(0);
  expect(counters['page-faults']).toBeGreaterThan(PAGES / 32);
  expect(counters['minor-faults'] / counters['page-faults']).toBeCloseTo(1, 0);
});

test('counts instructions and cycles', async ({ skip }) => {
  const { counters } = await usageOf();
  skip(counters.instructions === undefined, 'needs hardware counters');
  expect(counters.instructions).toBeGreaterThan(PAGES);
  expect(counters.cycles).toBeGreaterThan(PAGES);
});
