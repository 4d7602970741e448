import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '../../support/cli.ts';
import { codeOf, essenceOf, fixture, MANGLINGS, profilesIn } from './support.ts';

const log = fixture('jmh');
const rowsOf = (profile) => profile.functions[0].listing.instructions;
const totals = (row) => row.shares.map(({ ofTotal }) => ofTotal);
const RULE = '.'.repeat(100);

describe('a log of JMH', () => {
  const [profile] = profilesIn(log);
  const rows = rowsOf(profile);

  test('keeps the benchmark, its score and its events', () => {
    expect(profile).toMatchObject({
      name: 'Max.max(kind: a, b, size: 64)',
      runtime: 'HotSpot 21.0.4',
      events: [
        { name: 'cycles', samples: 10000, lost: null },
        { name: 'instructions', samples: 9000 },
      ],
      benchmark: {
        parameters: { kind: 'a, b', size: '64' },
        score: { value: 40, error: 1.5, unit: 'ops/us', mode: 'thrpt' },
        timing: { nsPerOp: 50, low: null, high: null },
      },
      notes: [],
    });
  });

  test('keeps the three tables', () => {
    expect(profile.functions).toMatchObject([
      { name: 'Max.max', tier: 'c2 level 4', compileId: 561, percents: [80, 80], partial: true },
      { name: 'os::javaTimeNanos', module: 'libjvm.so', role: 'runtime', listing: null },
      { name: 'interpreter: iaload', percents: [4, 0], optimized: false },
      { name: '<unknown>', source: 'unknown' },
    ]);
    expect(profile.printedRegions).toMatchObject([
      { function: 0, percent: 60, rows: { first: 3, last: 12 } },
      { function: 0, percent: 20, rows: { first: 0, last: 2 } },
      { function: 1, percent: 11, rows: null },
      { function: 2, percent: 4 },
      { function: null, percent: 5, label: 'other 3 warm regions' },
    ]);
    expect(profile.sources.map(({ name, percent }) => `${name} ${percent}`)).toEqual([
      'c2, level 4 80',
      'libjvm.so 11',
      'interpreter 4',
      'unknown 3',
      'runtime stub 2',
    ]);
  });

  test("joins a method's regions by address, with the gap between them", () => {
    expect(rows.map(({ offset }) => offset).slice(0, 6)).toEqual([0, 7, 8, 0x18, 0x1a, 0x20]);
    expect(rows.flatMap(({ gapBefore }, row) => (gapBefore ? row : []))).toEqual([3]);
    expect(rows.slice(1, 3)).toMatchObject([{ length: 1 }, { length: null, targetIndex: 5 }]);
    expect(rows[6].shares[0]).toEqual({ ofTotal: 30, ofFunction: 37.5 });
  });

  test("reads the VM's comments", () => {
    expect(rows[7]).toMatchObject({
      mnemonic: 'jge',
      written: { mnemonic: 'jnl' },
      bytecode: 'if_icmple',
      scopes: [
        { method: 'Max$Helper.<init>', bci: 2, line: 9, file: null },
        { method: 'Max.max', bci: 13, line: 4 },
      ],
    });
    expect(rows.flatMap(({ marks }) => marks)).toEqual([
      'entry',
      'implicit-null-check',
      'safepoint-poll',
      'uncommon-trap',
    ]);
    expect(rows[12].target).toBe('UncommonTrapBlob');
  });

  test('a blank first column belongs to the first event', () => {
    expect(totals(rows[8])).toEqual([0, 2]);
  });

  test.each(Object.keys(MANGLINGS))('reads the same with %s', (name) => {
    const mangled = profilesIn(MANGLINGS[name](log));
    expect(essenceOf(mangled)).toEqual(essenceOf([profile]));
    expect(rowsOf(mangled[0]).map(({ scopes, marks }) => [scopes, marks])).toEqual(
      rows.map(({ scopes, marks }) => [scopes, marks]),
    );
    expect(mangled[0].notes).toEqual([]);
  });

  test('reads the same when a web page ate what stands in angle brackets', () => {
    expect(essenceOf(profilesIn(log.replace(/<[^<>\n]*>/g, '')))).toEqual(essenceOf([profile]));
  });

  test('squeezed columns that the totals do not settle stay unknown', () => {
    const ambiguous = log.replace('   5.00%     5.00%  │╭', '   5.00%            │╭');
    const [squeezed] = profilesIn(MANGLINGS['squeezed spaces'](ambiguous));
    expect(rowsOf(squeezed).slice(7, 10).map(totals)).toEqual([
      [null, null],
      [null, null],
      [15, 10],
    ]);
    expect(squeezed.notes).toEqual([expect.stringContaining('Spaces were squeezed')]);
  });

  test('a cut-off log gives what it holds, and says so', () => {
    const [cut] = profilesIn(log.slice(0, log.indexOf('0x00007f0000001028')).replace(/ +2\.00%.*$/, ''));
    expect(rowsOf(cut).map(totals).at(-1)).toEqual([5, 5]);
    expect(cut.functions).toMatchObject([{ name: 'Max.max', percents: [null, null] }]);
    expect(cut.notes).toEqual([expect.stringContaining('cut off')]);
  });

  test('each benchmark of a long log is a profile', () => {
    const profiles = profilesIn(
      [1, 2, 3]
        .map((size) => log.replace('size = 64', `size = ${size}`))
        .join('')
        .replace('  40.000 ±', '  20.000 ±'),
    );
    expect(profiles.map(({ benchmark }) => [benchmark.parameters.size, benchmark.score.value])).toEqual([
      ['1', 20],
      ['2', 40],
      ['3', 40],
    ]);
  });

  test('source is read under a source root', () => {
    const root = scratchFolder();
    mkdirSync(join(root, 'src/main/java/com/acme'), { recursive: true });
    writeFileSync(join(root, 'src/main/java/com/acme/Max.java'), '\n\n\n  int value = values[i];\n');
    const [{ file, text }] = rowsOf(profilesIn(log, { sourceRoots: [root] })[0])[5].scopes;
    expect([file, text]).toEqual(['com/acme/Max.java', 'int value = values[i];']);
  });
});

test('a JVM with no hsdis gives the tables of each fork, and no listing', () => {
  const profiles = profilesIn(fixture('jmh-no-hsdis'));
  expect(profiles.map(({ name }) => name)).toEqual(['Max.withMath(size: 10000)', 'Max.withMath(size: 10000) #2']);
  expect(profiles[0].functions[0]).toMatchObject({ name: 'Max.withMath', percents: [74.04, 73.83], listing: null });
  expect(profiles[0].sources[1]).toEqual({ name: '[kernel.kallsyms]', role: 'kernel', percent: 6.32 });
  expect(profiles[1]).toMatchObject({
    benchmark: { timing: { nsPerOp: 16629.856 } },
    notes: [expect.stringContaining('hsdis')],
  });
});

describe('other forms', () => {
  const region = (heading, rows) =>
    profilesIn(`....[Hottest Region 1]....\n${heading}\n${rows}\n${RULE}\n 50.00%  <total for region 1>`)[0];
  const ROW = ' 50.00%  0x00007f0000001000: inc %eax';

  test.each([
    ['[0x7f0000001000:0x7f0000001020] in a.B::c', { name: 'B.c', tier: null }],
    ['[0x7f0000001000:0x7f0000001020] in a.B::c[Falcon]', { name: 'B.c', tier: 'falcon' }],
    ['[0x7f0000001000:0x7f0000001020] in <stub: dup  89 dup>', { name: 'interpreter: dup' }],
    ['[0x7f0000001000:0x7f0000001020] in _ZN2os5sleepEi (libjvm.so)', { name: 'os::sleep(int)', source: 'libjvm.so' }],
    ['C1, level 3, a.B::c, version 7 (32 bytes)', { name: 'B.c', tier: 'c1 level 3', optimized: false }],
    ['c2, a.B::c, version 143 (32 bytes)', { name: 'B.c', tier: 'c2', compileId: null }],
    ['Unknown, level 0, a.B::c, version 1, compile id 4', { name: 'B.c', tier: null, compileId: 4 }],
    ['runtime stub, StubRoutines::copy', { name: 'StubRoutines::copy', role: 'runtime' }],
    [', <unknown>', { name: '<unknown>', role: 'unknown' }],
  ])('the heading %s', (heading, identity) => {
    expect(region(heading, ROW).functions).toMatchObject([identity]);
  });

  test('Intel syntax with 10h numbers', () => {
    const rows = rowsOf(
      region('c2, a.B::c', '0x00000000010000a0: add rbx,10h\n 50.00% 0x00000000010000a4: jnbe 10000a0h'),
    );
    expect(rows.map((row) => codeOf(row))).toEqual(['add rbx, 0x10', 'ja row 0']);
  });

  test("Zing's bytes, and destinations in comments", () => {
    const text =
      '0x30001000: 48 ff c5   incq %rbp\n 50.00%  0x30001003: 75 fb   jne -5   ; 0x30001000\n0x30001005: e8 00 01 00 00   callq 256   ; 0x3000110a = StubRoutines::copy';
    expect(rowsOf(region('c2, a.B::c', text)).map((row) => codeOf(row))).toEqual([
      'inc rbp',
      'jne row 0',
      'call StubRoutines::copy',
    ]);
  });

  test('arm64', () => {
    const profile = region(
      'c2, a.B::c',
      '0x0000ffff80001000:   ldr\tw1, [x2, #16]  ;*iaload\n 50.00%  0x0000ffff80001004:   b.lt\t0x0000ffff80001000  // b.tstop',
    );
    expect(profile.arch).toBe('arm64');
    expect(rowsOf(profile).map((row) => codeOf(row, 'arm64'))).toEqual(['ldr w1, [x2, #0x10]', 'b.lt row 0']);
  });

  test('a sampled row with no instruction keeps its samples, and is counted', () => {
    const profile = region(
      'c2, a.B::c',
      `${ROW}\n  1.00%  0x00007f0000001002:\n<make_not_entrant thread='1'/>\n mov\n`,
    );
    expect(rowsOf(profile).map(totals)).toEqual([[50], [1]]);
    expect(profile.notes.at(-1)).toMatch(/^2 lines .* line 4:/);
  });

  test('a region that was too big keeps its share', () => {
    const profile = region('c2, a.B::c', ' <region is too big to display, has 1314 lines, but threshold is 1000>');
    expect(profile.printedRegions).toMatchObject([{ percent: 50, rows: null }]);
    expect(profile.notes[0]).toContain('tooBigThreshold');
  });

  test('bare rows', () => {
    const [profile] = profilesIn(
      `          ↗  0x00007f0000000ffe: nop\n ${ROW}\n          ╰  0x00007f0000001002: jmp 0x00007f0000000ffe`,
    );
    expect(rowsOf(profile).map((row) => codeOf(row))).toEqual(['nop', 'inc eax', 'jmp row 0']);
    expect(rowsOf(profile)[1].shares).toEqual([{ ofTotal: 50, ofFunction: null }]);
  });

  test('a few bare rows on one line', () => {
    const [profile] = profilesIn(`${ROW} 1.00% 0x00007f0000001002: ret`);
    expect(rowsOf(profile).map(totals)).toEqual([[50], [1]]);
  });

  test('Distribution by Area', () => {
    const [profile] = profilesIn(
      `....[Distribution by Area]....\n 97.00%  <generated code>\n  3.00%  <native code in (libc-2.21.so)>\n${RULE}`,
    );
    expect(profile.sources).toEqual([
      { name: 'generated code', role: 'user', percent: 97 },
      { name: 'libc-2.21.so', role: 'library', percent: 3 },
    ]);
  });
});
