import { closeSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replaceFile } from '../../src/storage/files.ts';
import { scratchFolder } from '../support/cli.ts';

test('a private file stays private when it is replaced', () => {
  const path = join(scratchFolder(), 'report.txt');
  writeFileSync(path, 'old', { mode: 0o600 });
  replaceFile(path, 'new');
  expect(readFileSync(path, 'utf8')).toBe('new');
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('a descriptor that appends to a log keeps what the log held', () => {
  const log = join(scratchFolder(), 'log');
  writeFileSync(log, 'earlier\n');
  const fd = openSync(log, 'a');
  replaceFile(`/dev/fd/${fd}`, 'report\n');
  closeSync(fd);
  expect(readFileSync(log, 'utf8')).toBe('earlier\nreport\n');
});
