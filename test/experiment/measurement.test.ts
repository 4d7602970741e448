import { expect, test } from 'vitest';
import { figuresOf } from '../../src/experiment/figures.ts';
import { Measurement } from '../../src/experiment/measurement.ts';

const OPERATIONS = 1000;
const BUSY = { cpu: 1, queued: 0, kernelTicks: 0 };

/** Plays iterations of the given times per operation, each a second after the last. */
function play(
  times,
  { pidOf = (_) => 7, single = false, overheads = [], load = BUSY, setUpNs = 0, ...conditions } = {},
) {
  const windows = [];
  const switches = [];
  let wallNs = 0;
  const measurement = new Measurement({
    recording: { setSampling: (on) => switches.push(on), keep: (window) => windows.push(window), decide() {} },
    startCounting: () => () => ({
      cpuNs: wallNs * load.cpu,
      queuedNs: wallNs * load.queued,
      userTicks: 3,
      kernelTicks: load.kernelTicks,
      otherCpuNs: 5000,
      counters: { cycles: 30_000, 'context-switches': 11 },
    }),
  });
  for (const nsPerOp of overheads) measurement.receive({ type: 'overhead', nsPerOp });
  for (const [index, nsPerOp] of times.entries()) {
    wallNs = nsPerOp * OPERATIONS;
    const start = index * 1e9;
    measurement.receive({ type: 'begin', pid: pidOf(index), threads: [8], single });
    measurement.receive({ type: 'end', start, end: start + setUpNs + wallNs });
    measurement.receive({ type: 'result', operations: OPERATIONS, nsPerOp, start: start + setUpNs });
  }
  measurement.finish(null);
  return { windows, switches, ...figuresOf(measurement, { dropsOutliers: false, kernelSampled: true, ...conditions }) };
}

test('takes the time and the samples from alternate iterations', () => {
  const { figures, windows, switches } = play([99, 500, 100, 500, 101]);
  expect(windows.map(({ start }) => start)).toEqual([1e9, 3e9]);
  expect(switches).toEqual([true, false, true, false]);
  // Student's t for two degrees of freedom is 4.303.
  const margin = 4.303 / Math.sqrt(3);
  expect(figures.timing).toEqual({
    nsPerOp: 100,
    low: expect.closeTo(100 - margin),
    high: expect.closeTo(100 + margin),
    rawNsPerOp: 100,
    includesSampling: false,
  });
});

test('samples a single shot, and says so', () => {
  const { figures, windows } = play([100], { single: true });
  expect(windows).toHaveLength(1);
  expect(figures.timing).toMatchObject({ nsPerOp: 100, low: null, includesSampling: true });
});

test('samples only the first process, whose time its functions share out', () => {
  const { figures, windows, notes } = play([100, 500, 200, 200], { pidOf: (index) => (index < 2 ? 7 : 9) });
  expect(windows.map(({ pid }) => pid)).toEqual([7]);
  expect(figures.timing).toMatchObject({ nsPerOp: expect.closeTo(500 / 3), rawNsPerOp: 100 });
  expect(notes.join()).toContain('2 processes (100 ns, 200 ns per operation)');
});

test('narrows a window that began before the set-up, and gives no counters for it', () => {
  const { figures, windows } = play([100, 100], { setUpNs: 5e8 });
  expect(windows).toMatchObject([{ start: 1.5e9, end: 1.5e9 + 1e5 }]);
  expect(figures).toMatchObject({ counters: {}, offCpuNsPerOp: null });
});

test('drops outliers only where the harness does', () => {
  const times = [10, 11, 10, 11, 10, 90].flatMap((time) => [time, 0]);
  expect(play(times, { dropsOutliers: true }).figures.timing.nsPerOp).toBeCloseTo(10.4);
  expect(play(times).figures.timing.nsPerOp).toBeCloseTo(142 / 6);
});

test('subtracts the median overhead, never to below zero', () => {
  expect(play([100, 100], { overheads: [2, 2, 50] })).toMatchObject({
    figures: { timing: { nsPerOp: 98 } },
    notes: [],
  });
  const { figures, notes } = play([2, 2], { overheads: [2.5] });
  expect(figures.timing).toMatchObject({ nsPerOp: 0, rawNsPerOp: 2 });
  expect(notes.join()).toContain('the difference says little');
});

test('accounts for time off the CPU, in an unsampled kernel and on other threads', () => {
  const { figures, notes } = play([100, 100], {
    load: { cpu: 0.4, queued: 0.5, kernelTicks: 1 },
    kernelSampled: false,
  });
  expect(figures).toMatchObject({ offCpuNsPerOp: 60, unsampledKernelNsPerOp: 10, otherThreadsNsPerOp: 5 });
  expect(figures.counters).toEqual({ cycles: 30, 'context-switches': 0.01 });
  expect(notes.join()).toContain('waited for a free CPU for 50%');
});
