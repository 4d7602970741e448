import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, test, vi } from 'vitest';
import { cacheRoot, unlessFresh, withCacheFolder } from '../../src/harnesses/cache.ts';
import { scratchFolder } from '../support/cli.ts';

beforeEach(() => {
  vi.stubEnv('XDG_CACHE_HOME', scratchFolder());
});

const build = (input, work) =>
  withCacheFolder(['key'], undefined, (folder) => unlessFresh(join(folder, 'stamp'), [input], work));

test('builds once for runs that start together, and again when the input changes', async () => {
  const work = vi.fn(() => sleep(100));
  await Promise.all([build('a', work), build('a', work), build('a', work)]);
  expect(work).toHaveBeenCalledTimes(1);
  await build('b', work);
  expect(work).toHaveBeenCalledTimes(2);
});

test('does not trust what a failed build left', async () => {
  const work = vi.fn(async () => {});
  await build('a', work);
  await expect(build('b', () => Promise.reject(new Error('broken')))).rejects.toThrow('broken');
  await build('a', work);
  expect(work).toHaveBeenCalledTimes(2);
});

test('deletes the builds that were used longest ago', async () => {
  const builds = join(cacheRoot(), 'builds');
  for (let age = 1; age <= 100; age++) {
    mkdirSync(join(builds, `old-${age}`), { recursive: true });
    utimesSync(join(builds, `old-${age}`), 1e6 - age, 1e6 - age);
  }
  await build('a', async () => {});
  expect(readdirSync(builds)).toContain('old-1');
  expect(readdirSync(builds)).not.toContain('old-100');
});
