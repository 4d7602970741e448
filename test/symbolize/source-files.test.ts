import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withoutHome } from '../../src/model/home.ts';
import { SourceFiles } from '../../src/symbolize/source-files.ts';
import { scratchFolder } from '../support/cli.ts';

test("an imported profile's source is read only under a source root", () => {
  const folder = scratchFolder();
  const [root, outside] = [join(folder, 'project'), join(folder, 'outside.js')];
  mkdirSync(join(root, 'lib'), { recursive: true });
  writeFileSync(join(root, 'lib/a.js'), '\ufeff  first\r\n  second\r\n');
  writeFileSync(outside, 'not for the report');
  symlinkSync(outside, join(root, 'link.js'));

  const files = new SourceFiles([root], false);
  expect([1, 2].map((line) => files.line('/another/machine/lib/a.js', line))).toEqual(['first', 'second']);
  for (const path of [outside, '../outside.js', 'link.js', 'lib']) expect(files.read(path)).toBeNull();
  expect(new SourceFiles([], false).read(join(root, 'lib/a.js'))).toBeNull();
});

test.each([
  ['/home/someone/app/a.js', '~/app/a.js'],
  ['JS:*f file:///Users/someone/a.mjs:1:2', 'JS:*f file://~/a.mjs:1:2'],
  ['/mnt/c/Users/Some One/app/a.js', '~/app/a.js'],
  ['/srv/home/site/a.js', '/srv/home/site/a.js'],
  ['/rootfs/lib.so', '/rootfs/lib.so'],
])('home folders become a tilde: %s', (path, shown) => {
  expect(withoutHome(path)).toBe(shown);
});
