import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'vitest';

/** Where `.ci/run` installs the JDKs, Node versions and peers, one folder each. */
const toolchains = process.env.HOTASM_TOOLCHAINS ?? '/opt/hotasm-toolchains';

/** The path of a program on PATH (`perf`) or in an installed toolchain (`jdk21/java`), or null. */
export function tool(name: string): string | null {
  const [toolchain, program] = name.split('/');
  const candidates = program
    ? [join(toolchains, toolchain, 'bin', program)]
    : [...(process.env.PATH ?? '').split(delimiter), join(toolchains, 'tools/bin')].map((folder) => join(folder, name));
  return candidates.find((path) => existsSync(path)) ?? null;
}

/**
 * A test that needs tools, and what else `conditions` names. Without one it skips and says which; in CI it fails.
 * `testWith(['perf', 'jdk21/java'])('title', () => …)`
 */
export function testWith(tools: string[], conditions: Record<string, boolean> = {}) {
  const unmet = Object.keys(conditions).filter((name) => !conditions[name]);
  const missing = [...tools.filter((name) => !tool(name)), ...unmet].join(', ');
  if (!missing) return test;
  return (title: string) => {
    if (!process.env.CI) return test.skip(`${title} (needs ${missing})`);
    test(title, () => {
      throw new Error(`CI must not skip this test, which needs ${missing}`);
    });
  };
}
