import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hotasm, repository, scratchFolder } from '../support/cli.ts';

const profile = join(repository, 'test/storage/fixtures/1/c.hotasm');

test.each([
  ['run', 'b.mjs', '--save', 'b.mjs'],
  ['run', 'b.mjs', '--save', 'here/b.mjs'],
  ['run', 'b.mjs', '--out', 'here/b.mjs'],
  ['record', '--save', 'b.mjs', '--', process.execPath, 'b.mjs'],
  ['record', '--out', 'b.mjs', '--', process.execPath, 'b.mjs'],
  ['report', 'saved', '--out', 'here/saved'],
])('an input is not overwritten: %s %s %s %s', async (...args) => {
  const cwd = scratchFolder();
  const source = 'export function one() { return 1; }';
  writeFileSync(join(cwd, 'b.mjs'), source);
  copyFileSync(profile, join(cwd, 'saved'));
  symlinkSync('.', join(cwd, 'here'));
  expect(await hotasm(args, { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining('would overwrite') });
  expect(readFileSync(join(cwd, 'b.mjs'), 'utf8')).toBe(source);
  expect(readFileSync(join(cwd, 'saved'))).toEqual(readFileSync(profile));
});

test('a COLUMNS that is no width is ignored', async () => {
  const [odd, none] = await Promise.all(
    ['-5', ''].map((COLUMNS) => hotasm(['report', profile, profile], { env: { COLUMNS } })),
  );
  expect(odd).toMatchObject({ code: 0, stdout: none.stdout });
});
