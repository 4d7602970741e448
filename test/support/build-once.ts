import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { TestProject } from 'vitest/node';

/** Builds the package for this test run alone, so that tests never see a stale dist/. */
export default function buildOnce(project: TestProject) {
  mkdirSync('.build', { recursive: true });
  const builtFolder = resolve(mkdtempSync('.build/test-'));
  const sharedFolder = mkdtempSync(join(tmpdir(), 'hotasm-tests-'));
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts', builtFolder], { stdio: 'inherit' });
  for (const [name, folder] of Object.entries({ builtFolder, sharedFolder })) {
    chmodSync(folder, 0o755);
    project.provide(name, folder);
  }
  return () => {
    for (const folder of [builtFolder, sharedFolder]) rmSync(folder, { recursive: true, force: true });
  };
}
