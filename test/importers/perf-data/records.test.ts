import { expect, test } from 'vitest';
import { READ } from '../../../src/formats/perf/counter-values.ts';
import { SAMPLE } from '../../../src/formats/perf/sample-layout.ts';
import {
  CONTEXT,
  chain,
  comm,
  fork,
  LIBRARIES,
  lost,
  lostSamples,
  mmap,
  opened,
  perfData,
  record,
  round,
  sample,
  samplesByName,
  stacksOf,
  USUAL,
  u32,
  u64,
} from './writer.ts';

const KERNEL = -0x7f000000;
const withChains = { events: [{ sampleType: USUAL | SAMPLE.callchain }] };

test('a mapping that another CPU wrote a round later still names the samples after it', async () => {
  const many = (time) => Array.from({ length: 10_000 }, () => sample(0x1010, { time }));
  const replaced = mmap(0x1000, '/absent/c.so', { time: 150 });
  const records = [...LIBRARIES, ...many(100), round, ...many(200), round, replaced, ...many(300), round, round];
  expect(samplesByName(await opened(perfData(records)))).toEqual({ '[a.so]': 10_000, '[c.so]': 20_000 });
});

test('memory that takes the place of a library long after its first samples is not named after it', async () => {
  const rounds = (from) =>
    [0, 1, 2].flatMap((step) => [...Array(9000).fill(sample(0x1010, { time: from + step })), round]);
  const records = [
    ...LIBRARIES,
    mmap(0x9000, '//anon'),
    ...rounds(100),
    mmap(0x1000, '//anon', { time: 150 }),
    ...rounds(200),
  ];
  expect(samplesByName(await opened(perfData(records)))).toEqual({ '[a.so]': 27_000, '[unresolved]': 27_000 });
});

test("a child has its parent's mappings until its exec, unless it was running before perf", async () => {
  const records = [
    ...[...LIBRARIES, fork(8, 7, 10), sample(0x1010, { pid: 8, time: 20 })],
    ...[comm(8, 'other', 30), sample(0x1010, { pid: 8, time: 40 })],
    ...[mmap(0x5000, '/absent/old.so', { pid: 5, time: 0 }), fork(6, 5, 0), sample(0x5010, { pid: 6 })],
  ];
  expect(samplesByName(await opened(perfData(records)))).toEqual({ '[a.so]': 1, '[unresolved]': 2 });
});

test('the kinds of core of a hybrid CPU share a column, and events without samples have none', async () => {
  const names = ['dummy:HG', 'cs', 'cpu_core/cycles/u', 'cpu_atom/cycles/u', 'faults'];
  const events = names.map((name, index) => ({ name, type: 1, config: index === 0 ? 9 : 0 }));
  const samples = [
    sample(0x2000, { id: 5 }),
    sample(0x1000, { id: 3, period: 30 }),
    sample(0x2000, { id: 4, period: 10 }),
    sample(0x1000, { id: 4, period: 60 }),
  ];
  const profile = await opened(perfData([...LIBRARIES, ...samples], { events }));
  expect(profile.events).toMatchObject([
    { name: 'cycles:u', samples: 3, total: 100 },
    { name: 'faults', samples: 1 },
  ]);
  expect(profile.functions.map(({ percents }) => percents)).toEqual([
    [90, 0],
    [10, 100],
  ]);
  expect([...profile.stacks.weights[0]].sort()).toEqual([10, 90]);
  expect(profile.notes).toContain('There are no samples of cs.');
});

test("a group's counts become each member's periods", async () => {
  const readFormat = READ.group | READ.id | READ.timeEnabled | READ.lost;
  const events = [0, 1].map((config) => ({ config, readFormat, sampleType: USUAL | SAMPLE.read | SAMPLE.callchain }));
  const read = (ip, cycles, instructions) =>
    sample(ip, { rest: [u64(2, 999, cycles, 1, 0, instructions, 2, 0), chain(ip, 0x2005)] });
  const profile = await opened(perfData([...LIBRARIES, read(0x1000, 10, 50), read(0x2000, 40, 50)], { events }));
  expect(profile.events).toMatchObject([
    { name: 'cycles', total: 40 },
    { name: 'instructions', samples: 1, total: 50 },
  ]);
  expect(profile.functions.map(({ percents }) => percents)).toEqual([
    [75, 0],
    [25, 100],
  ]);
  expect(stacksOf(profile)).toContain('[b.so] [a.so]');
});

test.each([
  ['kernel and user frames', KERNEL, [CONTEXT.kernel, KERNEL, CONTEXT.user, 0x1000, 0x2005], '[b.so] [a.so] [kernel]'],
  ['only user frames under the kernel', KERNEL, [CONTEXT.user, 0x1000, 0x2005], '[b.so] [a.so] [kernel]'],
  ['a return address at the end of its library', 0x2005, [CONTEXT.user, 0x2005, 0x2000], '[a.so] [b.so]'],
  ['deferred user frames', KERNEL, [CONTEXT.kernel, KERNEL, CONTEXT.deferred, 0x1005], '[kernel]'],
  ['no frames', 0x1000, [], '[a.so]'],
])('a call chain with %s', async (_, ip, frames, stack) => {
  const profile = await opened(perfData([...LIBRARIES, sample(ip, { rest: [chain(...frames)] })], withChains));
  expect(stacksOf(profile)).toEqual([stack]);
});

test('a branch stack gives the callers only where it was recorded as a call stack', async () => {
  const sampleType = USUAL | SAMPLE.callchain | SAMPLE.raw | SAMPLE.branchStack;
  const records = [
    ...LIBRARIES,
    sample(0x1010, { rest: [chain(CONTEXT.user, 0x1010), u32(4, 0), u64(1, 0, 0x2000, 0x1000, 0)] }),
  ];
  const stacks = async (branches) => stacksOf(await opened(perfData(records, { events: [{ sampleType, branches }] })));
  expect(await stacks((1 << 17) | (1 << 11))).toEqual(['[b.so] [a.so]']);
  expect(await stacks(1 << 17)).toEqual(['[a.so]']);
});

test("a guest's addresses are not looked up in the host", async () => {
  const profile = await opened(perfData([...LIBRARIES, sample(0x1010, { misc: 5 }), sample(KERNEL, { misc: 4 })]));
  expect(samplesByName(profile)).toEqual({ '[unresolved]': 2 });
});

test('losses are counted once, also where perf repeats them by event', async () => {
  const records = [
    ...LIBRARIES,
    sample(0x1000),
    sample(0x1000, { id: 2 }),
    lost(10),
    lostSamples(1, 6),
    lostSamples(2, 4),
  ];
  const losses = async (readFormat) =>
    (await opened(perfData(records, { events: [{ readFormat }, { readFormat }] }))).events.map((event) => event.lost);
  expect(await losses(0)).toEqual([16, 4]);
  expect(await losses(READ.lost)).toEqual([6, 4]);
});

test('records that are too short, and samples of no known event, are counted and left out', async () => {
  const bad = [
    record(9, [u64(1)]),
    record(10, [u64(1)]),
    sample(0x1000, { id: 99 }),
    sample(0x1000, { rest: [u64(5, 1)] }),
  ];
  const events = [...withChains.events, ...withChains.events];
  const profile = await opened(perfData([...LIBRARIES, ...bad, sample(0x2000, { rest: [chain()] })], { events }));
  expect(samplesByName(profile)).toEqual({ '[b.so]': 1 });
  expect(profile.notes.join()).toMatch(/4 of the file's records are malformed/);
});
