import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { hotasmJson, scratchFolder } from '../../support/cli.ts';
import { perf, perfInject, perfRecord, perfReport, shareOf, symbolBoundaries } from '../../support/oracles.ts';
import { SPLIT } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';
import { functionNamed, impostor, libraryAndCaller, shell } from './support.ts';

const withPerf = testWith(['gcc', 'perf']);
const CLOCK = ['-e', 'cpu-clock'];

async function open(file: string, options: string[] = [], input: Buffer | string = '') {
  return (await hotasmJson(['report', file, ...options], { input })).profiles[0];
}

/** One recording has one answer, so the counts must be equal and not merely close. */
function expectSameSamples(profile, oracle, patterns: RegExp[]) {
  expect(profile.events[0].samples).toBe(oracle.samples);
  const samplesOf = ({ functions }, pattern) =>
    functions.filter(({ symbol }) => pattern.test(symbol)).reduce((sum, { samples }) => sum + samples, 0);
  for (const pattern of patterns) {
    expect(samplesOf(oracle, pattern)).toBeGreaterThan(0);
    expect(samplesOf(profile, pattern), `${pattern}`).toBe(samplesOf(oracle, pattern));
  }
}

const FORMS = {
  plain: CLOCK,
  'with stacks': [...CLOCK, '-g'],
  compressed: [...CLOCK, '-g', '-z', '-m', '16'],
  'at a fixed period with build ids in its mappings': ['-e', 'cpu-clock/period=200000/', '--buildid-mmap'],
  'with copied stacks': [...CLOCK, '--call-graph', 'dwarf,1024'],
  'with addresses, CPUs and raw data': [...CLOCK, '-g', '-d', '--sample-cpu', '-R', '--switch-events'],
};
for (const [form, args] of Object.entries(FORMS)) {
  withPerf(`a recording ${form} has the samples that perf reports`, async () => {
    const folder = scratchFolder();
    const command = SPLIT.c(4000);
    const file = perfRecord(folder, command, { args });
    const profile = await open(file);
    expectSameSamples(profile, perfReport(folder, file), [/^heavy$/, /^light$/]);
    expect(profile.functions[0].instructions.map(({ offset }) => offset)).toEqual(
      symbolBoundaries(command[0], 'heavy'),
    );
    expect(/dwarf/.test(profile.notes.join())).toBe(args.includes('--call-graph'));
  });
}

withPerf('a pipe-mode recording and a plain one open from a file and from standard input', async () => {
  const folder = scratchFolder();
  shell(folder, `perf record -N -e cpu-clock -z -o - -- sh -c '${SPLIT.c(4000).join(' ')} >&2' > piped.data`);
  for (const file of [join(folder, 'piped.data'), perfRecord(folder, SPLIT.c(4000))]) {
    const oracle = perfReport(folder, file);
    expectSameSamples(await open(file), oracle, [/^heavy$/]);
    expectSameSamples(await open('-', [], readFileSync(file)), oracle, [/^heavy$/]);
  }
});

for (const events of ['cpu-clock,task-clock', '{cpu-clock,task-clock}:S']) {
  withPerf(`${events} gives a column for each event, with perf's totals`, async () => {
    const folder = scratchFolder();
    const profile = await open(perfRecord(folder, SPLIT.c(4000), { args: ['-g', '-e', events] }));
    const rows = [...perf(folder, ['script', '-G', '-F', 'period,event']).matchAll(/(\d+) +([a-z-]+)/g)];
    expect(profile.events).toHaveLength(2);
    for (const { name, samples, total } of profile.events) {
      const periods = rows.filter((row) => name.startsWith(row[2])).map((row) => Number(row[1]));
      expect([samples, total]).toEqual([periods.length, periods.reduce((sum, period) => sum + period)]);
    }
  });
}

withPerf('a recording that perf could not finish gives what it holds', async () => {
  const folder = scratchFolder();
  const bytes = readFileSync(perfRecord(folder, SPLIT.c(6000)));
  const whole = await open(join(folder, 'perf.data'));
  const [offset, size] = [40, 48].map((at) => Number(bytes.readBigUInt64LE(at)));
  writeFileSync(join(folder, 'cut.data'), bytes.subarray(0, offset + Math.floor(size * 0.8) + 3).fill(0, 48, 56));
  const cut = await open(join(folder, 'cut.data'));
  expect(cut.events[0].samples).toBeGreaterThan(whole.events[0].samples / 2);
  expect(cut.notes.join()).toMatch(/cut off/);
  expect(cut).toMatchObject({ arch: process.arch, events: [{ name: expect.stringMatching(/^cpu-clock/) }] });
  expect(shareOf(cut, /^heavy$/)).toBeGreaterThan(50);
});

withPerf('a library that was rebuilt since is not used, and the recorded one is taken from --symbols', async () => {
  for (const flags of ['-Wl,--build-id', '-Wl,--build-id=none']) {
    const folder = libraryAndCaller(flags);
    impostor(folder, flags);
    const file = perfRecord(folder, ['./caller', 'library', '3000']);
    expect(shareOf(await open(file), /^hidden$/)).toBeGreaterThan(30);
    shell(folder, 'mkdir kept; cp libwork.so kept; cat other.so > libwork.so');
    const rebuilt = await open(file);
    expect(rebuilt.functions[0]).toMatchObject({ name: '[libwork.so]', instructions: null });
    expect(rebuilt.notes.join()).toMatch(/libwork\.so is not the file that was recorded/);
    const supplied = await open(file, ['--symbols', join(folder, 'kept')]);
    // Without a build id nothing can show that a copy is the recorded file.
    expect(shareOf(supplied, /^hidden$/) > 30).toBe(!flags.endsWith('none'));
  }
});

testWith(['perf'])("Node's code is named from its jitdump wherever it is, and from injected files", async () => {
  const folder = scratchFolder();
  const [node, ...script] = SPLIT.node(6000);
  const file = perfRecord(folder, [node, '--perf-prof', ...script], { args: ['-k1', '-g', ...CLOCK] });
  const injected = perfInject(folder);
  const oracle = perfReport(folder, injected);
  const check = async (path) => {
    const profile = await open(path);
    expectSameSamples(profile, oracle, [/heavy /, /light /]);
    expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
    expect(functionNamed(profile, /^heavy$/)).toMatchObject({ optimized: true, instructions: expect.any(Array) });
    expect(profile.notes.join()).not.toMatch(/jitdump/);
  };
  await check(file);
  await check(injected);
  shell(folder, 'mkdir moved; mv perf.data jit-*.dump moved');
  await check(join(folder, 'moved/perf.data'));
  await check(injected);
});

testWith(['perf'])("a recording on perf's own clock is named from a perf map beside it", async () => {
  const folder = scratchFolder();
  const [node, ...script] = SPLIT.node(6000);
  const file = perfRecord(
    folder,
    ['sh', '-c', 'echo $$ > pid; exec "$@"', 'sh', node, '--perf-basic-prof', ...script],
    { args: CLOCK },
  );
  const oracle = perfReport(folder, file);
  shell(folder, 'mv "/tmp/perf-$(cat pid).map" .');
  expectSameSamples(await open(file), oracle, [/heavy /, /light /]);
});

testWith(['perf', 'dotnet'])('.NET code is named from its jitdump, with W^X on', async () => {
  const folder = scratchFolder();
  const env = { DOTNET_PerfMapEnabled: '2', DOTNET_PerfMapJitDumpPath: folder, DOTNET_PerfMapStubGranularity: '2' };
  const profile = await open(perfRecord(folder, SPLIT.dotnet(15_000), { env }));
  expect(shareOf(profile, /heavy/i) / shareOf(profile, /light/i)).toBeGreaterThan(2);
  expect(profile.unresolvedPercent).toBeLessThanOrEqual(0.5);
});
