import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type Check, check } from './check.ts';

interface Toolchain {
  name: string;
  command: [string, ...string[]];
  /** Its first group is the version. The last match counts. */
  version: RegExp;
  oldest: number;
  neededFor: string;
  remedy: string;
}

const TOOLCHAINS: Toolchain[] = [
  {
    name: 'Node',
    command: ['node', '--version'],
    version: /^v(\S+)/gm,
    oldest: 20,
    neededFor: 'JavaScript and TypeScript',
    remedy: 'Put Node 20 or later on PATH.',
  },
  {
    name: '.NET SDK',
    command: ['dotnet', '--list-sdks'],
    version: /^(\d\S+) \[/gm,
    oldest: 8,
    neededFor: 'C# benchmarks',
    remedy: 'Install the .NET SDK, version 8 or later, from https://dot.net.',
  },
  {
    name: 'Java',
    command: ['java', '-version'],
    version: /version "([^"]+)"/g,
    oldest: 17,
    neededFor: 'JVM programs',
    remedy: "Install your distribution's OpenJDK, version 17 or later.",
  },
  {
    name: 'javac',
    command: ['javac', '-version'],
    version: /^javac (\S+)/gm,
    oldest: 17,
    neededFor: 'JMH benchmarks',
    remedy: 'Install a full JDK, version 17 or later.',
  },
  {
    name: 'Maven',
    command: ['mvn', '--version'],
    version: /Apache Maven (\d[\d.]*)/g,
    oldest: 3,
    neededFor: 'finding JMH',
    remedy: 'Install Maven, or give the JMH jars with --classpath.',
  },
  {
    name: 'git',
    command: ['git', '--version'],
    version: /version (\S+)/g,
    oldest: 2,
    neededFor: 'git: variants',
    remedy: 'Install git.',
  },
];

async function checkToolchain({ name, command, version, oldest, neededFor, remedy }: Toolchain): Promise<Check> {
  const output = await promisify(execFile)(command[0], command.slice(1), { timeout: 30_000 }).catch(() => null);
  const found = output && [...(output.stdout + output.stderr).matchAll(version)].at(-1)?.[1];
  if (!found) return check('Runtimes', name, 'missing', `not found; needed for ${neededFor}`, remedy);
  const recent = Number.parseInt(found, 10) >= oldest;
  return check('Runtimes', name, recent ? 'ok' : 'limited', recent ? found : `${found} is too old`, remedy);
}

export function toolchainChecks(): Promise<Check[]> {
  return Promise.all(TOOLCHAINS.map(checkToolchain));
}
