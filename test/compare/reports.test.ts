import { expect, test } from 'vitest';
import { render as json } from '../../src/reports/comparison/json.ts';
import { render as markdown } from '../../src/reports/comparison/markdown.ts';
import { render as text } from '../../src/reports/comparison/text.ts';
import { COMMENT_LIMIT } from '../../src/reports/markdown/budget.ts';
import { drawnBenchmark, optionsWith } from '../support/profiles.ts';
import { expectValid } from '../support/schema.ts';
import { CHECKED_LOOP, compared, PLAIN_LOOP, processes, sumProfile } from './pairs.ts';

const comparison = compared(processes(PLAIN_LOOP, [10, 10.1, 9.9, 10]), processes(CHECKED_LOOP, [16, 16, 16.1, 15.9]));

test.each([
  ['wide.txt', text, 130],
  ['narrow.txt', text, 72],
  ['comment.txt', markdown, null],
])('a bounds check that appeared, as %s', async (file, render, width) => {
  await expect(render(comparison, optionsWith({ width }))).toMatchFileSnapshot(`expected/${file}`);
});

test('no line is wider than the terminal', () => {
  for (let width = 60; width < 200; width++) {
    const lengths = text(comparison, optionsWith({ width }))
      .split('\n')
      .map((line) => line.length);
    expect(Math.max(...lengths)).toBeLessThanOrEqual(width);
  }
});

test('the same code at the same cost gets no listing unless it is asked for', () => {
  const same = compared(sumProfile(PLAIN_LOOP), sumProfile(PLAIN_LOOP));
  expect(text(same, optionsWith())).toMatch(/noise +same code +A\.Sum\(\)/);
  expect(text(same, optionsWith())).not.toContain('jne');
  expect(text(same, optionsWith({ function: 'Sum' }))).toContain('jne');
  expect(() => text(same, optionsWith({ function: 'Sun' }))).toThrow(/nearest are:\s+A\.Sum/);
});

test('time that no function has is shown beside them', () => {
  const waiting = sumProfile(PLAIN_LOOP, {
    nsPerOp: 10,
    benchmark: drawnBenchmark('drawn', 50, { offCpuNsPerOp: 40 }),
  });
  expect(text(compared(sumProfile(PLAIN_LOOP, { nsPerOp: 10 }), waiting), optionsWith())).toMatch(
    /40\.00 +off the CPU/,
  );
});

test('JSON follows its schema', () => {
  const oneSided = compared(
    [sumProfile(PLAIN_LOOP, { name: 'a' })],
    ['a', 'b'].map((name) => sumProfile('100% ret', { name })),
  );
  for (const subject of [comparison, oneSided]) expectValid('comparison', JSON.parse(json(subject, optionsWith())));
});

test("users' text stays text", () => {
  const name = '<img src=x> | @team \u001b[2J ```';
  const named = (code) => sumProfile(code.replace('CORINFO_HELP_RNGCHKFAIL', '```'), { name, nsPerOp: 5 }, { name });
  const hostile = { ...compared(named(PLAIN_LOOP), named(CHECKED_LOOP)), labels: { base: name, new: name } };
  expect(text(hostile, optionsWith())).not.toContain('\u001b');
  const comment = markdown(hostile, optionsWith());
  expect(comment).not.toMatch(/<img|@team/);
  expect(comment).toContain('````diff');
});

test('a comment on many cases fits, and keeps every verdict', () => {
  const cases = (code, nsPerOp) =>
    Array.from({ length: 120 }, (_, n) => sumProfile(code, { name: `Case${n}`, nsPerOp }));
  const comment = markdown(compared(cases(PLAIN_LOOP, 10), cases(CHECKED_LOOP, 16)), optionsWith());
  expect(comment.length).toBeLessThan(COMMENT_LIMIT);
  expect(comment.match(/^\| <code>Case\d+/gm)).toHaveLength(120);
});
