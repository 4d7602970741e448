import { describe, expect, test } from 'vitest';
import { render as perf } from '../../src/reports/perf.ts';
import { render as perfasm } from '../../src/reports/perfasm.ts';
import { fixture, profilesIn } from '../importers/text/support.ts';
import { drawnProfile, optionsWith, reportOf } from '../support/profiles.ts';

const LOOP = `
  push rbp
  xor eax, eax
  60% top: add eax, dword [rdi+rcx*4] ; Max.pick:3 Max.run:9
  20% dec rcx
  jne top
  call <Max.log>
  ret`;
const report = reportOf(
  drawnProfile([
    { name: 'Max.run', code: LOOP, address: 0x1000, tier: 'c2 level 4', compileId: 7 },
    { name: 'memcpy', percent: 15, source: 'libc.so.6', tier: null },
    { name: 'Max.log', code: '5% ret' },
  ]),
);

describe('the perf layout', () => {
  test('is that of --stdio2', () => {
    expect(perf(report, optionsWith({ function: 'run' }))).toMatchInlineSnapshot(`
      "Samples: 10000 of event 'cpu-clock', 4999 Hz, Event count (approx.): 2000000000, [percent: local period]
      Max.run() [unknown]
      Percent
                  Disassembly of section .text:

                  0000000000001000 <Max.run>:
                    push   rbp
                    xor    eax,eax
                  Max.pick():
                  Max.java:3
       75.00   8:   add    eax,DWORD PTR [rdi+rcx*4]
       25.00        dec    rcx
                  ↑ jne    8
                  → call   Max.log
                  ← ret

      "
    `);
  });

  test('a profile with no listing is refused', () => {
    expect(() => perf(reportOf(drawnProfile([{ name: 'f', percent: 100 }])), optionsWith())).toThrow(
      /no function here has one/,
    );
  });
});

describe('the perfasm layout', () => {
  const read = (options) => profilesIn(perfasm(report, optionsWith(options)))[0];
  const listed = ({ functions }) =>
    functions.flatMap(({ name, listing }) => (listing ? `${name} ${listing.instructions.length}` : []));

  test('has regions and three tables', () => {
    expect(perfasm(report, optionsWith({ margin: 1, top: 2 }))).toMatchInlineSnapshot(`
      "# Profile: drawn
      Perf output processed:
       Column 1: cpu-clock (10000 events)

      Hottest code regions (>10.00% "cpu-clock" events):
       Event counts are percents of total event count.

      ....[Hottest Region 1]..............................................................................
      c2, level 4, Max.run, version 1, compile id 7

                   0x0000000000001004:   xor    eax,eax
        60.00%  ↗  0x0000000000001008:   add    eax,DWORD PTR [rdi+rcx*4]     ; - Max.pick (line 3)
                │                                                             ; - Max.run (line 9)
        20.00%  │  0x000000000000100c:   dec    rcx
                ╰  0x0000000000001010:   jne    0x0000000000001008
                   0x0000000000001014:   call   0x40000000                    ;  {call Max.log}
      ....................................................................................................
        80.00%  <total for region 1>

      ....[Hottest Region 2]..............................................................................
      libc.so.6, memcpy

       <no assembly is recorded, native region>
      ....................................................................................................
        15.00%  <total for region 2>

      ....[Hottest Regions]...............................................................................
        80.00%  c2, level 4  Max.run, version 1, compile id 7
        15.00%    libc.so.6  memcpy
         5.00%  <...other 1 warm regions...>
      ....................................................................................................
       100.00%  <totals>

      ....[Hottest Methods (after inlining)]..............................................................
        80.00%  c2, level 4  Max.run, version 1, compile id 7
        15.00%    libc.so.6  memcpy
         5.00%  <...other 1 warm methods...>
      ....................................................................................................
       100.00%  <totals>

      ....[Distribution by Source]........................................................................
       100.00%       tier 1
      ....................................................................................................
       100.00%  <totals>

      "
    `);
  });

  test('the threshold and the margin choose the rows', () => {
    expect(listed(read({ margin: 0 }))).toEqual(['Max.run 3']);
    expect(listed(read({ margin: 1, threshold: 4 }))).toEqual(['Max.run 5', 'Max.log 1']);
    expect(listed(read({ function: 'log' }))).toEqual(['Max.log 1']);
    expect(perfasm(report, optionsWith({ threshold: 90 }))).toContain(
      'No hottest code region above the threshold (90.00%)',
    );
  });

  test('scopes, tiers and shares read back', () => {
    const [func] = read({}).functions;
    expect(func).toMatchObject({ tier: null, source: 'c2, level 4', compileId: 7, percents: [80] });
    expect(func.listing.instructions[2].scopes).toMatchObject([
      { method: 'Max.pick', line: 3 },
      { method: 'Max.run', line: 9 },
    ]);
  });

  test("JMH's own output keeps its tables", () => {
    const [original] = profilesIn(fixture('jmh'));
    const [again] = profilesIn(perfasm(reportOf(original), optionsWith()));
    const tablesOf = ({ functions, sources, printedRegions }) => [
      functions.map(({ name, tier, percents }) => [name, tier, percents]),
      sources,
      printedRegions.slice(0, 4).map(({ label, percent }) => [label, percent]),
    ];
    expect(tablesOf(again)).toEqual(tablesOf(original));
  });
});
