import { cpSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { SectionReader } from '../../../src/storage/container.ts';
import { hotasm, hotasmJson, scratchFolder } from '../../support/cli.ts';
import { SPLIT } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';

testWith(['gcc']).each(['c', 'node'])(
  'a saved %s profile stands alone, and names no user or host',
  async (language) => {
    const [home, cwd] = [join(scratchFolder(), 'someone'), scratchFolder()];
    mkdirSync(home);
    const command = SPLIT[language](10_000);
    const copy = join(home, language === 'c' ? 'split' : 'split.mjs');
    cpSync(command.at(-2), copy);
    const env = { HOME: home, API_TOKEN: 'a-private-value' };
    const args = ['record', '--out', 'live.txt', '--save', 'p.hotasm', '--', ...command.with(-2, copy), 'hidden-word'];
    expect((await hotasm(args, { cwd, env })).code).toBe(0);
    rmSync(home, { recursive: true });

    const { stdout } = await hotasm(['report', 'p.hotasm'], { cwd });
    expect(stdout).toBe(readFileSync(join(cwd, 'live.txt'), 'utf8'));
    const sections = new SectionReader('p', readFileSync(join(cwd, 'p.hotasm')));
    const content = Array.from({ length: sections.count }, (_, index) =>
      sections.read(index).toString('latin1'),
    ).join();
    if (language === 'node') expect(content).toContain('~/split.mjs');
    for (const text of [home, env.API_TOKEN, 'hidden-word', `"${hostname()}"`]) expect(content).not.toContain(text);
  },
);

testWith(['gcc'])('several events give several columns', async () => {
  const args = ['record', '-e', 'cpu-clock', '-e', 'page-faults', '--', ...SPLIT.c(10_000)];
  const [{ events, functions }] = (await hotasmJson(args)).profiles;
  expect(events.map(({ name, samples }) => [name, samples > 0])).toEqual([
    ['cpu-clock', true],
    ['page-faults', true],
  ]);
  expect(functions[0]).toMatchObject({ name: 'heavy', percents: [expect.closeTo(75, -1.3), expect.any(Number)] });
  expect(functions.reduce((sum, { percents }) => sum + percents[1], 0)).toBeCloseTo(100);
});
