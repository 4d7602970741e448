import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface Step {
  cwd: string;
  command: string[];
}

// NODE_ENV=production would otherwise leave out the development packages, which benchmarks often are among.
const NPM_FLAGS = ['--include=dev', '--prefer-offline', '--no-audit', '--no-fund'];
const INSTALLERS: Record<string, string[]> = {
  'package-lock.json': ['npm', 'ci', ...NPM_FLAGS],
  'npm-shrinkwrap.json': ['npm', 'ci', ...NPM_FLAGS],
  'pnpm-lock.yaml': ['pnpm', 'install', '--frozen-lockfile'],
  'yarn.lock': ['yarn', 'install', '--frozen-lockfile'],
};

function declaresPackages(folder: string): boolean {
  const manifest = join(folder, 'package.json');
  return existsSync(manifest) && /"(\w*[dD]ependencies|workspaces)"/.test(readFileSync(manifest, 'utf8'));
}

/**
 * What installs the npm packages of a benchmark in a checkout; NuGet and Maven packages come with the build. The user's
 * node_modules is never borrowed: it has their versions, and its workspace links lead back to their code.
 */
export function installSteps(checkout: string, benchmark: string): Step[] {
  if (!/\.[cm]?[jt]sx?$/i.test(benchmark)) return [];
  const folders = [dirname(benchmark)];
  while (folders[0] !== checkout) folders.unshift(dirname(folders[0]!));
  const steps: Step[] = [];
  let inWorkspace = false;
  for (const cwd of folders.filter(declaresPackages)) {
    const locked = Object.entries(INSTALLERS).find(([lockFile]) => existsSync(join(cwd, lockFile)))?.[1];
    if (locked || !inWorkspace) steps.push({ cwd, command: locked ?? ['npm', 'install', ...NPM_FLAGS] });
    inWorkspace ||=
      existsSync(join(cwd, 'pnpm-workspace.yaml')) ||
      readFileSync(join(cwd, 'package.json'), 'utf8').includes('"workspaces"');
  }
  return steps;
}
