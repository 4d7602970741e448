import fc from 'fast-check';
import { expect, test } from 'vitest';
import { samplesByName, scripted, stacksOf } from './support.ts';

test('a sample waits for a load record that arrives late', async () => {
  const { runtime, symbolizer, sample, finish } = await scripted();
  sample(20, [0x10010]);
  symbolizer.settle(100);
  runtime.load('late', 0x10000, 10);
  runtime.announcedUntil = 100;
  symbolizer.settle(200);
  const profile = finish();
  expect(samplesByName(profile)).toEqual({ late: 1 });
  expect(profile.unresolvedPercent).toBe(0);
});

test('a reused address is named by the time of each sample, and unresolved before any load', async () => {
  const { runtime, sample, finish } = await scripted();
  runtime.load('old', 0x10000, 10);
  runtime.load('new', 0x10000, 50);
  for (const time of [60, 5, 20, 70, 49]) sample(time, [0x10010]);
  const profile = finish();
  expect(samplesByName(profile)).toEqual({ old: 2, new: 2, '[unresolved]': 1 });
  expect(profile.unresolvedPercent).toBe(20);
});

test("a forked child has its parent's code until it begins another program", async () => {
  const { runtime, symbolizer, sample, finish } = await scripted();
  runtime.load('inherited', 0x10000, 0);
  symbolizer.fork(2, 2, 1, 1, 10);
  symbolizer.name(2, 2, 30, 'other', true);
  for (const time of [20, 40]) sample(time, [0x10010], { pid: 2 });
  expect(samplesByName(finish())).toEqual({ inherited: 1, '[unresolved]': 1 });
});

test('only samples inside a window are kept, however late it is announced', async () => {
  const { runtime, symbolizer, sample, finish } = await scripted({ keepAll: false });
  runtime.load('setUp', 0x10000, 0);
  runtime.load('measured', 0x20000, 0);
  runtime.announcedUntil = 1000;
  for (const time of [5, 25]) sample(time, [0x10010]);
  for (const time of [10, 15]) sample(time, [0x20010]);
  symbolizer.settle(500);
  symbolizer.windows.keep({ pid: 1, start: 10, end: 20, label: 7 });
  expect(samplesByName(finish(7))).toEqual({ measured: 2 });
});

test('shares are weighted by period, in one column for each event', async () => {
  const { runtime, sample, finish } = await scripted();
  runtime.load('a', 0x10000, 0);
  runtime.load('b', 0x20000, 0);
  sample(1, [0x10000], { period: 300 });
  sample(2, [0x20000], { period: 100 });
  sample(3, [0x20000], { event: 1 });
  const { functions } = finish(0, ['cycles', 'page-faults']);
  expect(functions.map(({ name, percents }) => [name, ...percents])).toEqual([
    ['a', 75, 0],
    ['b', 25, 100],
  ]);
});

test('frames beyond code that keeps no frame pointer, or beyond an address that is no code, are dropped', async () => {
  const { runtime, sample, finish } = await scripted();
  runtime.load('leaf', 0x10000, 0);
  runtime.load('frameless', 0x20000, 0, false);
  runtime.load('main', 0x30000, 0);
  sample(1, [0x10010, 0x30010]);
  sample(2, [0x10010, 0x20010, 0x30010]);
  sample(3, [0x10010, 0xdead0000, 0x30010]);
  expect(stacksOf(finish()).sort()).toEqual(['frameless;leaf', 'leaf', 'main;leaf']);
});

test('while a runtime is urgent, samples with native frames wait, and none is lost', async () => {
  const { runtime, symbolizer, sample, finish } = await scripted();
  const library = {
    start: 0x100000,
    end: 0x200000,
    fileOffset: 0,
    path: '/missing/lib.so',
    buildId: null,
    inode: null,
  };
  symbolizer.mapping(1, 0, library);
  runtime.load('generated', 0x10000, 0);
  Object.assign(runtime, { announcedUntil: Number.POSITIVE_INFINITY, urgent: true });
  const counted = () => symbolizer.threads(0).reduce((sum, thread) => sum + thread.samples, 0);
  for (const time of [10, 20, 30]) {
    // It comes in before its turn, and ahead of the others.
    sample(time + 5, [0x10010]);
    sample(time - 2, [0x10010, 0x100010]);
    sample(time - 1, [0x100010]);
    symbolizer.settle(time);
  }
  expect(counted()).toBe(2);
  runtime.urgent = false;
  expect(samplesByName(finish())).toEqual({ generated: 6, '[lib.so]': 3 });
});

test('a runtime that keeps quiet costs bounded memory, and no sample gets the wrong name', async () => {
  const { runtime, symbolizer, sample, finish } = await scripted();
  const total = 400_000;
  for (let time = 1; time <= total; time++) {
    sample(time, [time % 2 ? 0x10010 : 0x20010]);
    if (time % 1000 === 0) symbolizer.settle(time);
  }
  runtime.load('steady', 0x10000, 0);
  runtime.load('before', 0x20000, 0);
  runtime.load('after', 0x20000, 1001);
  const { steady, before = 0, after = 0, '[unresolved]': unresolved } = samplesByName(finish());
  expect(steady).toBe(total / 2);
  expect(before).toBeLessThanOrEqual(500);
  expect(before + after + unresolved).toBe(total / 2);
  // Only merged rows can be in doubt.
  expect(unresolved).toBeGreaterThan(0);
});

test('the counts do not depend on the order of samples, or on when loads are announced', async () => {
  const [slot, time] = [fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 100 })];
  const loads = fc.uniqueArray(fc.tuple(slot, time), { selector: ([, at]) => at, maxLength: 8 });
  const property = fc.asyncProperty(loads, fc.array(fc.tuple(slot, time)), time, async (loads, samples, lag) => {
    const { runtime, symbolizer, sample, finish } = await scripted();
    const sorted = loads.toSorted((a, b) => a[1] - b[1]);
    const expected = {};
    for (const [place, at] of samples) {
      sample(at, [place * 0x10000]);
      const load = sorted.findLast(([loaded, loadedAt]) => loaded === place && loadedAt <= at);
      const name = load ? `f${load[1]}` : '[unresolved]';
      expected[name] = (expected[name] ?? 0) + 1;
    }
    for (const [place, at] of sorted) {
      runtime.announcedUntil = at - 1;
      symbolizer.settle(at + lag);
      runtime.load(`f${at}`, place * 0x10000, at);
    }
    expect(samplesByName(finish())).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
