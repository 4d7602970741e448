import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { type Figure, hotasm, inTurns, type Row, repository, run } from '../measure.ts';
import { agreement, type Timing, timingIn } from '../timing.ts';

const EXAMPLE = join(repository, 'examples/sum.ts');

/** A plain timing loop that shares no code with hotasm's harness: ten batches, after five to warm up. */
const LOOP = `
let sink = 0;
const times = Array.from({ length: 15 }, () => {
  const start = process.hrtime.bigint();
  for (let call = 0; call < 2000; call++) sink += withoutBranch();
  return Number(process.hrtime.bigint() - start) / 2000;
}).slice(5);
const nsPerOp = times.reduce((sum, time) => sum + time) / 10;
const margin = 2.262 * Math.sqrt(times.reduce((sum, time) => sum + (time - nsPerOp) ** 2, 0) / 90);
console.log(JSON.stringify({ nsPerOp, low: nsPerOp - margin, high: nsPerOp + margin, sink }));`;

export const javascript: Row = {
  needs: [],
  *measure(rounds): Generator<Figure> {
    const { code } = transformSync(readFileSync(EXAMPLE, 'utf8'), { loader: 'ts' });
    const { ours, plain } = inTurns(rounds, {
      ours: () => timingIn(run(hotasm('run', EXAMPLE, '--filter', '*withoutBranch', '--format', 'json')).stdout),
      plain: (): Timing => JSON.parse(run(['node', '--input-type=module', '-e', code + LOOP]).stdout),
    });
    yield agreement('The time of a TypeScript benchmark', ours, plain);
  },
};
