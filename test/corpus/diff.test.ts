// Diffs of public reports, which are other people's files and lie beside the repository.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compareReports } from '../../src/compare/index.ts';
import { openReport } from '../../src/importers/index.ts';
import { render } from '../../src/reports/comparison/text.ts';
import { hotasm, hotasmJson, repository } from '../support/cli.ts';
import { optionsWith } from '../support/profiles.ts';

const shared = join(repository, '../shared');
const typecheck = (jit) => join(shared, `corpus/jmh-perfasm/jmh1.36-${jit}-typecheck.txt`);
const texts = ['reference', 'corpus/jmh-perfasm', 'corpus/perf-annotate'].flatMap((folder) =>
  readdirSync(join(shared, folder)).map((name) => join(shared, folder, name)),
);

test.each(['graal-ce', 'azul'])(
  "C2 against %s shows the scan of the supertypes gone, as the report's main cause",
  async (jit) => {
    const { pairs } = await hotasmJson(['diff', typecheck('c2'), typecheck(jit)]);
    expect(pairs).toMatchObject([{ verdict: 'unsure', ratio: { low: null, high: null } }]);
    expect(pairs[0].ratio.value).toBeLessThan(0.2);
    const [first] = pairs[0].functions;
    expect(first).toMatchObject({ base: expect.stringMatching(/\.instanceof_type_check$/), new: first.base });
    expect(first.cost.delta).toBeLessThan(-25);
    expect(first.rows.find(({ base }) => base?.operation.startsWith('scas')).change).toBe('removed');
    expect(pairs[0].findings[0]).toMatchObject({ kind: 'tier-changed', function: 0 });

    for (const columns of [80, 170]) {
      const { stdout } = await hotasm(['diff', typecheck('c2'), typecheck(jit)], { env: { COLUMNS: `${columns}` } });
      const lines = stdout.split('\n');
      expect(lines.length).toBeLessThan(120);
      expect(lines.filter((line) => line.length > columns)).toEqual([]);
      expect(lines.find((line) => line.includes('repne scas'))).toMatch(columns > 80 ? /^-.*┃/ : /^-[^┃]*$/);
    }
  },
);

test('each report is the same as itself, and can be compared with every other', async () => {
  const reports = await Promise.all(texts.map((path) => openReport(path)));
  for (const base of reports) {
    for (const { functions, findings } of compareReports(base, base).pairs) {
      expect(
        functions.flatMap(({ rows }) => rows).filter(({ change, cost }) => change !== 'same' || cost.significant),
      ).toEqual([]);
      expect(findings).toEqual([]);
    }
    for (const next of reports) {
      expect(render(compareReports(base, next), optionsWith({ width: 160 }))).not.toMatch(/NaN|undefined|Infinity/);
    }
  }
});
