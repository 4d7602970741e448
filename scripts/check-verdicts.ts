// Checks `hotasm compare` on real processes: a benchmark against itself, and against 20% more work.
// Run it on a quiet machine, after `npm run build`:  npx tsx scripts/check-verdicts.ts [--runs 20] [--cli dist/cli.js]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { DEFAULT_BUDGET_SECONDS } from '../src/compare/statistics/schedule.ts';
import type { JsonComparison } from '../src/reports/comparison/json.ts';

/** Each step needs the one before, so the time is in proportion to STEPS. */
const BENCHMARK = `
const steps = Number(process.env.STEPS);
export function mix() {
  let state = 1;
  for (let i = 0; i < steps; i++) state = (Math.imul(state, 1664525) + i) | 0;
  return state >> 2;
}
`;
const STEPS = 10_000;

/** Equal sides can use up any budget, so theirs is small; more work ends its own run as soon as it shows. */
const CHECKS = [
  { title: 'against itself', work: 1, budget: 15, wrong: ['faster', 'slower'], allowed: 3 / 20 },
  {
    title: '20% more work',
    work: 1.2,
    budget: DEFAULT_BUDGET_SECONDS,
    wrong: ['faster', 'same', 'unsure'],
    allowed: 2 / 20,
  },
];

const { values } = parseArgs({
  options: { runs: { type: 'string', default: '20' }, cli: { type: 'string', default: 'dist/cli.js' } },
});
const runs = Number(values.runs);
const folder = mkdtempSync(join(tmpdir(), 'hotasm-verdicts-'));

function compare(work: number, budget: number): JsonComparison['pairs'][number] {
  const sides = ['--base', `env:STEPS=${STEPS}`, '--new', `env:STEPS=${work * STEPS}`];
  const args = [resolve(values.cli), 'compare', 'mix.mjs', ...sides, '--budget', `${budget}`, '--format', 'json'];
  const json = execFileSync(process.execPath, args, { cwd: folder, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e9 });
  return (JSON.parse(json) as JsonComparison).pairs[0]!;
}

try {
  writeFileSync(join(folder, 'mix.mjs'), BENCHMARK);
  for (const { title, work, budget, wrong, allowed } of CHECKS) {
    const verdicts = Array.from({ length: runs }, (_, run) => {
      const { verdict, ratio, base } = compare(work, budget);
      const [value, low, high] = [ratio!.value, ratio!.low, ratio!.high].map((it) => it?.toFixed(3));
      console.log(
        `${title} ${run + 1}/${runs}: ${verdict}, ${value} (${low} to ${high}), ${base!.times.length} rounds`,
      );
      return verdict!;
    });
    const counts = [...new Set(verdicts)].map(
      (verdict) => `${verdicts.filter((it) => it === verdict).length} ${verdict}`,
    );
    const passed = verdicts.filter((verdict) => wrong.includes(verdict)).length <= allowed * runs;
    console.log(`${passed ? 'PASS' : 'FAIL'} ${title}: ${counts.join(', ')}\n`);
    if (!passed) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
