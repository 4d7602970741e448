import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { holdChild, holdGrandchild } from '../../../src/record/held-child.ts';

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
