import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { codeOf, essenceOf, fixture, MANGLINGS, profilesIn } from './support.ts';

const HEADER = "Samples: 2K of event 'cycles', 4000 Hz, Event count (approx.): 5000, [percent: local period]";
const rowsOf = (profile, name = profile.functions[0].name) =>
  profile.functions.find((func) => func.name === name).listing.instructions;
const local = (rows) => rows.map(({ shares }) => shares[0].ofFunction);

describe('the output modes of perf, on one recording', () => {
  const [reference] = profilesIn(fixture('stdio'));
  const modes = ['intel', 'n', 'period', 'l', 'raw'].flatMap((option) => [`stdio-${option}`, `stdio2-${option}`]);

  test('--stdio gives the function, its offsets and its branches', () => {
    const rows = rowsOf(reference, 'sum');
    expect(reference.functions[0]).toMatchObject({ module: 'weigh', address: 0x1139, samples: 177, percents: [null] });
    expect(rows).toHaveLength(25);
    expect(rows[1]).toMatchObject({ mnemonic: 'jle', offset: 2, length: 2, targetIndex: 22 });
    expect(rows[8]).toMatchObject({ mnemonic: 'cdqe', written: { mnemonic: 'cltq' } });
    expect(rows[10].shares).toEqual([{ ofFunction: 25.42, ofTotal: null }]);
    expect(rowsOf(reference, 'add').filter(({ flow }) => flow === 'call')).toMatchObject([{ target: 'sum' }]);
  });

  test.each([...modes, 'stdio-color', 'stdio2', 'stdio2-global', 'tui-saved'])('%s agrees', (mode) => {
    const [profile] = profilesIn(fixture(mode));
    const [rows, expected] = [rowsOf(profile, 'sum'), rowsOf(reference, 'sum')];
    expect(rows.map((row) => codeOf(row))).toEqual(expected.map((row) => codeOf(row)));
    expect(local(rows)).toEqual(local(expected).map((percent) => expect.closeTo(percent, 1)));
    for (const [row, { offset }] of rows.entries()) expect([null, expected[row].offset]).toContain(offset);
    for (const { name } of profile.functions)
      expect(rowsOf(profile, name)).toHaveLength(rowsOf(reference, name).length);
    expect(profile.notes).toEqual([]);
  });

  test.each(['tui', 'tui-offsets', 'tui-addr'])('a screen of the full-screen view, %s, agrees', (mode) => {
    const [profile] = profilesIn(fixture(mode));
    const [rows, expected] = [rowsOf(profile, 'sum'), rowsOf(reference, 'sum').slice(0, 24)];
    expect(rows.map((row) => codeOf(row))).toEqual(expected.map((row) => codeOf(row)));
    expect(local(rows)).toEqual(local(expected));
    expect(profile.notes).toEqual([]);
  });

  test.each(['stdio2-n', 'stdio2-period', 'stdio2-global'])("%s tells each function's share", (mode) => {
    const shares = profilesIn(fixture(mode))[0].functions.map(({ percents }) => percents[0]);
    expect(shares).toEqual([177, 94, 1].map((samples) => expect.closeTo((100 * samples) / 272, 1)));
  });

  test('the totals of a report on one symbol tell no share', () => {
    expect(profilesIn(fixture('stdio2-n-symbol'))[0].functions).toMatchObject([{ samples: 177, percents: [null] }]);
  });

  test.each(['stdio-group', 'stdio2-group', 'stdio2-group-n'])('%s has a column for each event', (mode) => {
    const [profile] = profilesIn(fixture(mode));
    expect(profile.events.map(({ name }) => name)).toEqual(['cpu-clock:u', 'task-clock:u']);
    expect(rowsOf(profile)[9].shares.map(({ ofFunction }) => ofFunction.toFixed(2))).toEqual(['12.80', '17.72']);
  });

  test('events that are no group become a profile each', () => {
    expect(profilesIn(fixture('stdio2-two')).map(({ events }) => events)).toMatchObject([
      [{ name: 'cpu-clock:u', samples: 284, frequency: 999 }],
      [{ name: 'task-clock:u', samples: 285 }],
    ]);
  });

  test('interleaved source gives the scopes', () => {
    expect(rowsOf(reference, 'sum')[7].scopes).toMatchObject([
      { method: 'weigh', line: 5, text: 'return value > 100 ? value / 3 : value * 5;' },
      { method: 'sum', line: null },
    ]);
  });

  test('source files are read only under a source root', () => {
    const textAt = (options) => rowsOf(profilesIn(fixture('tui'), options)[0])[9].scopes[0].text;
    expect(textAt({})).toBeNull();
    expect(textAt({ sourceRoots: [join(import.meta.dirname, 'fixtures')] })).toBe('total += weigh(values[i]);');
    expect(textAt({ sourceRoots: [join(import.meta.dirname, '../../cli')] })).toBeNull();
  });

  test('an operand that perf replaced by its symbol keeps its row', () => {
    expect(rowsOf(profilesIn(fixture('stdio2'))[0], 'main').map((row) => codeOf(row))).toContain('lea r12, values.0');
  });
});

describe.each([
  'stdio',
  'stdio-intel',
  'stdio-n',
  'stdio-group',
  'stdio-l',
  'stdio2',
  'stdio2-intel',
  'stdio2-group',
  'stdio2-l',
  'stdio2-n',
  'stdio2-raw',
])('%s', (mode) => {
  test.each(Object.keys(MANGLINGS))('reads the same with %s', (name) => {
    expect(essenceOf(profilesIn(MANGLINGS[name](fixture(mode))))).toEqual(essenceOf(profilesIn(fixture(mode))));
  });
});

describe('other forms', () => {
  test('arm64 offsets follow from the rows', () => {
    const [profile] = profilesIn(`${HEADER}
      f() /app/f
      Percent     mov  x11, #0x9070   // #36976
       40.00  4:  subs x0, x0, #0x1
                  .inst 0x2518e3e0
       60.00    ↑ b.ne 4
                → bl   memcpy@plt`);
    expect(profile).toMatchObject({ arch: 'arm64', events: [{ name: 'cycles', samples: null, frequency: 4000 }] });
    expect(rowsOf(profile).map(({ offset }) => offset)).toEqual([0, 4, 8, 12, 16]);
    expect(rowsOf(profile).slice(3)).toMatchObject([{ targetIndex: 1 }, { target: 'memcpy@plt' }]);
  });

  test("LLVM's spelling, as newer perf prints it", () => {
    const [profile] = profilesIn(`${HEADER}
      f() /app/f
      Percent       0x1130 <f>:
       25.00  0:  movl   $16, -8(%rbp,%rax,4)
       75.00    ↑ jne    0x1130 <f>
                → callq  *0x2f46(%rip)  # 0x3fc0 <puts>
                ← retq`);
    expect(
      rowsOf(profile)
        .map((row) => codeOf(row))
        .slice(0, 2),
    ).toEqual(['mov dword [rbp+rax*4-8], 0x10', 'jne row 0']);
    expect(rowsOf(profile)[2].target).toBe('puts');
    expect(profile.functions[0].address).toBe(0x1130);
  });

  test('rows with no header are an excerpt of an unnamed function', () => {
    const [profile] = profilesIn(
      ' 12.50 │10:   add    $0x1,%eax\n       │      cmp    %eax,%edx\n 30.00 │    ↑ jne    10\n',
    );
    expect(profile.functions).toMatchObject([{ name: '(unnamed function)', partial: true }]);
    expect(rowsOf(profile).map((row) => codeOf(row))).toEqual(['add eax, 1', 'cmp edx, eax', 'jne row 0']);
    expect(profile.notes).toEqual([expect.stringContaining('only 42.5%')]);
  });

  test('an excerpt is named by its own jumps', () => {
    const [profile] = profilesIn(' 60.00 :  1b650:  add $0x1,%rax\n 40.00 :  1b654:  jne 1b650 <pi(long)+0x80>');
    expect(profile.functions).toMatchObject([{ name: 'pi(long)', address: 0x1b5d0 }]);
    expect(rowsOf(profile)).toMatchObject([{ offset: 0x80 }, { targetIndex: 0, target: null }]);
  });

  test('old versions print periods under Percent, and may name a function in two ways', () => {
    const [profile] = profilesIn(`Percent |  Source code & Disassembly of libc.so for cycles
          :  0000000000038890 <next>:
      300 :  38890:  add $0x1,%rax
      100 :  38894:  jne 38890 <__next>`);
    expect(local(rowsOf(profile))).toEqual([75, 25]);
    expect(rowsOf(profile)[1].targetIndex).toBe(0);
  });

  test('rows that cannot be read keep their samples, and are counted', () => {
    const [profile] = profilesIn(
      `${HEADER}\nf() /app/f\n 60.00 add $1,%eax\n 40.00 mov 0x8(%r>\n what is this\n mov %rax,(%r\n ← ret`,
    );
    expect(rowsOf(profile).map(({ mnemonic }) => mnemonic)).toEqual(['add', '(unknown)', '(unknown)', 'ret']);
    expect(local(rowsOf(profile))).toEqual([60, 40, 0, 0]);
    expect(profile.notes).toEqual([expect.stringMatching(/^3 lines .* line 4: "mov 0x8/)]);
  });

  test('data after the code stays in the listing', () => {
    const [profile] = profilesIn(
      `${HEADER} stub() /app/f 100.00 → jmp QWORD PTR [rip+0x3ffa] # 4080 nop .byte 0xf (bad)`,
    );
    expect(rowsOf(profile).map(({ mnemonic }) => mnemonic)).toEqual(['jmp', 'nop', '.byte', '(bad)']);
    expect(profile.notes).toEqual([]);
  });

  test('a web page may eat what stands in angle brackets', () => {
    const [profile] = profilesIn(fixture('stdio2-intel').replace(/<[^<>\n]*>/g, ''));
    expect(essenceOf([profile])).toEqual(essenceOf(profilesIn(fixture('stdio2-intel'))));
  });
});
