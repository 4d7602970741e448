import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { render } from '../../src/reports/text.ts';
import { drawnBenchmark, drawnProfile, drawnStacks, optionsWith, reportOf } from '../support/profiles.ts';
import { copyProfile, hugeProfile, reportNamed } from '../support/samples.ts';

const textOf = (report, options) => render(report, optionsWith(options));

test('a benchmark case reads: time, functions, findings, source, then the hot code', async () => {
  const text = textOf(reportOf(copyProfile()), { width: 100 });
  const withoutWording = text.replace(/(?<=^Findings\n)(.+\n)+/m, '  …\n');
  await expect(withoutWording).toMatchFileSnapshot('golden/copy.txt');
  expect(text).toMatch(/^Findings\n +80% {2}scalar-loop · Copy\.run \+0x24$/m);
});

test('several cases begin with their table and their failures', () => {
  const report = reportOf(copyProfile(), copyProfile({ name: 'Copy.run(n: 9000)', nsPerOp: 2500 }));
  report.failures.push({ name: 'Copy.broken', message: 'It threw.\n  at line 3\n' });
  const [cases, failure] = textOf(report).split('\n\n');
  expect(cases).toMatch(/Copy\.run\(n: 200\) +50\.00 ns {2}± 1\.00 .* 24 B +0\.500\n.*9000\) +2\.50 µs {2}± 0\.05 /);
  expect(failure).toBe('Failed Copy.broken\n  It threw.\n    at line 3');
});

test('time that no instruction took is shown apart', () => {
  const benchmark = drawnBenchmark('sleep', 50, { offCpuNsPerOp: 40, otherThreadsNsPerOp: 7 });
  const text = textOf(reportOf(copyProfile({ benchmark })));
  expect(text).toMatch(/40\.00 +off the CPU/);
  expect(text).toMatch(/7\.00 +on other threads/);
});

test('--function shows one function, --all folds nothing, and --syntax att turns the operands', () => {
  const report = reportOf(copyProfile());
  const one = textOf(report, { function: 'check' });
  expect(one).toContain('dword [rdi+8], 0');
  expect(one).not.toContain('movzx');
  expect(textOf(report, { all: true }).match(/r9, qword \[rsp\+8\]/g)).toHaveLength(20);
  expect(textOf(report, { syntax: 'att' })).toMatch(/mov +%dl, ?\(%rcx,%rax(,1)?\)/);
});

test('shares that are local to a function are never shown as shares of the run', () => {
  const profile = drawnProfile([{ name: 'f', code: '30% inc eax\n10% ret' }], { origin: 'perf annotate', sources: [] });
  profile.functions[0].percents = [null];
  for (const { shares } of profile.functions[0].listing.instructions) shares[0].ofTotal = null;
  const text = textOf(reportOf(profile));
  expect(text).toContain('shares are local to each function');
  expect(text).toMatch(/local\n +75\.0% .* inc/);
  expect(text).not.toMatch(/^ +share/m);
});

test('a flat profile says so and names the callers that the time adds up under', () => {
  const leaves = Array.from({ length: 50 }, (_, at) => ({ name: `leaf${at}`, percent: 2 }));
  const stacks = drawnStacks(Object.fromEntries(leaves.map((_, at) => [at < 40 ? `50 ${at}` : at, 1])));
  const text = textOf(reportOf(drawnProfile([...leaves, { name: 'parse', percent: 0 }], { stacks })));
  expect(text).toContain('half of the samples take 25 of its 50 functions');
  expect(text).toMatch(/With their callees\n.*\n +80\.0% .* parse/);
});

test('a huge profile gives a short report whose answer fits a screen', () => {
  const text = textOf(reportOf(hugeProfile(5000, 10_000)), { width: 100 });
  expect(text.split('\nRegion 1')[0].split('\n').length).toBeLessThanOrEqual(30);
  expect(text.split('\n').length).toBeLessThan(300);
});

test('a profile with no samples says so', () => {
  expect(textOf(reportOf(drawnProfile([], { sources: [] })))).toContain('No samples.');
});

test.each([60, 80, 120])('no line is wider than a terminal of %i columns', (width) => {
  const profile = copyProfile({ notes: ['A note of many words. '.repeat(20)] });
  profile.functions[1].name = `${'deep.'.repeat(40)}Copy.check(${'int, '.repeat(30)}int)`;
  const lines = textOf(reportOf(profile), { width }).split('\n');
  expect(lines.filter((line) => line.length > width)).toEqual([]);
  expect(lines.join('\n')).toContain('Copy.check(int');
});

test('colour changes nothing but the colour', () => {
  const colored = textOf(reportOf(copyProfile()), { color: true });
  expect(colored).toContain('\x1b[');
  expect(stripVTControlCharacters(colored)).toBe(textOf(reportOf(copyProfile())));
});

test("no text of a user's sends a control code to the terminal or starts a line of its own", () => {
  const pieces = [
    '\x1b[2J',
    '\x1b]0;x\x07',
    '\x9b31m',
    '\r',
    '\b',
    '\0',
    '\x7f',
    '\u202e',
    '\u2028',
    '\nforged',
    'a',
    '.',
    '(',
  ];
  const hostile = fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(hostile, fc.constantFrom(null, 80), (name, width) => {
      const text = textOf(reportNamed(name), { width });
      expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e\u2028]/u);
      if (width === null) expect(text).not.toMatch(/^forged/m);
    }),
    { seed: 5, numRuns: 60 },
  );
});
