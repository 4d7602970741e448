import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FORMATS } from '../../src/reports/index.ts';
import { fixture, profilesIn } from '../importers/text/support.ts';
import { hotasm, scratchFolder } from '../support/cli.ts';
import { optionsWith, reportOf } from '../support/profiles.ts';

const input = fixture('jmh').repeat(101);

test.each(['text', 'json'])('a %s report that is written in pieces is the same as a whole one', async (format) => {
  const cwd = scratchFolder();
  const whole = (await FORMATS[format].report()).render(reportOf(...profilesIn(input)), optionsWith());
  const options = { cwd, input, env: { COLUMNS: '' } };
  expect((await hotasm(['report', '-', '--format', format], options)).stdout).toBe(whole);
  await hotasm(['report', '-', '--format', format, '--out', 'report'], options);
  expect(readFileSync(join(cwd, 'report'), 'utf8')).toBe(whole);
});

test('a bad option is still bad usage', async () => {
  const { code, stderr } = await hotasm(['report', '-', '--function', 'none', '--out', 'a.txt'], {
    cwd: scratchFolder(),
    input,
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining('No function matches')]);
});
