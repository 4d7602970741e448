import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliPath, scratchFolder, start } from '../../support/cli.ts';
import { fixture } from './support.ts';

// The bundler leaves each source file's path in a comment.
const HOOKS = `export async function load(url, context, next) {
  const module = await next(url, context);
  if (url.includes('/koffi/') || /^\\/\\/ src\\/(linux|record)\\//m.test(String(module.source ?? ''))) throw new Error('Linux-only: ' + url);
  return module;
}`;
const PRELOAD = `import { register } from 'node:module';
register('./hooks.mjs', import.meta.url);
process.dlopen = (_, path) => { throw new Error('Linux-only: ' + path); };`;

function withoutLinux(args, input = '') {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'hooks.mjs'), HOOKS);
  writeFileSync(join(cwd, 'preload.mjs'), PRELOAD);
  return start(process.execPath, ['--import', './preload.mjs', cliPath, ...args], { cwd, input }).done;
}

test.each([
  ['stdio2', 'text', 'sum'],
  ['jmh', 'text', 'Max.max'],
  ['jmh', 'perfasm', 'Hottest Region 1'],
])('opening %s as %s loads no Linux-only code', async (name, format, expected) => {
  const { code, stdout, stderr } = await withoutLinux(['report', '-', '--format', format], fixture(name));
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toContain(expected);
});

test('the check does notice Linux-only code', async () => {
  const { stdout, stderr } = await withoutLinux(['record', '--', 'true']);
  expect(stdout + stderr).toContain('Linux-only');
});
