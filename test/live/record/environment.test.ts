import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { holdChild, holdGrandchild } from '../../../src/record/held-child.ts';
import { scratchFolder } from '../../support/cli.ts';

test.each([
  ['a child', holdChild],
  ['a grandchild', holdGrandchild],
])('%s gets the variables that shells drop, and no waiting command line shows them', async (_, hold) => {
  const env = { 'Db:Password': `it's "$secret" *`, 'a.b': '' };
  const command = [process.execPath, '-p', 'JSON.stringify(process.env)'];
  const child = await hold({ command, env, output: 'pipe' });
  const commandLine = readFileSync(`/proc/${child.pid}/cmdline`, 'utf8');
  child.release();
  const output = await text(child.stdout);
  expect(commandLine).not.toContain('secret');
  expect(JSON.parse(output)).toMatchObject(env);
  expect(output).not.toContain('HOTASM');
});

test('a program with = in its path runs beside such a variable', async () => {
  const program = join(scratchFolder(), 'opt=2');
  symlinkSync(process.execPath, program);
  const child = await holdChild({
    command: [program, '-p', 'process.env["a.b"]'],
    env: { 'a.b': 'c' },
    output: 'pipe',
  });
  child.release();
  expect(await text(child.stdout)).toBe('c\n');
});
