// Recordings from an emulated arm64 machine: `npm run test:arm64` makes them. They prove naming and decoding, not cost.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hotasm, hotasmJson } from '../support/cli.ts';

const folder = process.env.HOTASM_ARM64_RECORDINGS ?? join(import.meta.dirname, 'fixtures');
const RUNTIMES = { c: /^$/, node: /^Node/, java: /^HotSpot/ };

describe.each(['perf', 'ptrace'])('with the %s sampler', (sampler) => {
  test.each(Object.keys(RUNTIMES))('a %s program has its loop named and decoded', async (language) => {
    const file = join(folder, `${language}-${sampler}.hotasm`);
    const [profile] = (await hotasmJson(['report', file])).profiles;
    expect(profile).toMatchObject({ arch: 'arm64', sampler });
    expect(profile.runtime ?? '').toMatch(RUNTIMES[language]);
    expect(profile.unresolvedPercent).toBeLessThan(2);

    const [heavy, light] = [/heavy/, /light/].map((name) => profile.functions.find((func) => name.test(func.name)));
    expect(heavy.percent).toBeGreaterThan(light.percent);
    const { instructions, loops } = heavy;
    const inLoop = instructions.filter((_, row) => loops.some(({ first, last }) => row >= first && row <= last));
    expect(inLoop.some(({ mnemonic }) => /^(madd|mul)$/.test(mnemonic))).toBe(true);
    expect(inLoop.reduce((sum, row) => sum + row.percentOfFunction, 0)).toBeGreaterThan(80);
    if (language === 'java') {
      const chains = inLoop.map(({ scopes }) => scopes.map(({ method }) => method).join(' < '));
      expect(chains).toContainEqual(expect.stringMatching(/mix.* < .*heavy/));
    }
    if (language === 'node') expect(inLoop.flatMap(({ scopes }) => scopes.map(({ line }) => line))).toContain(8);

    expect((await hotasm(['report', file])).stdout).toMatch(/Region \d.*heavy/);
  });
});
