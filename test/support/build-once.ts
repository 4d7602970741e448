import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import type { TestProject } from 'vitest/node';

/** Builds the package for this test run alone, so that tests never see a stale dist/. */
export default function buildOnce(project: TestProject) {
  mkdirSync('.build', { recursive: true });
  const folder = resolve(mkdtempSync('.build/test-'));
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts', folder], { stdio: 'inherit' });
  chmodSync(folder, 0o755);
  project.provide('builtFolder', folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
