import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Command,
  duration,
  type Figure,
  freshScratch,
  hotasm,
  inputs,
  medians,
  type Row,
  repository,
  run,
} from '../measure.ts';
import { nodeLoop, typescriptCompiler } from '../programs.ts';

/** Public reports, which are kept beside the repository. */
const REFERENCE = join(repository, '../shared/reference');

function saved(name: string, command: Command): string {
  const file = join(inputs, `${name}.hotasm`);
  freshScratch();
  run(hotasm('record', '--save', file, '--', ...command));
  return file;
}

export const startup: Row = {
  needs: [],
  *measure(rounds): Generator<Figure> {
    const references = existsSync(REFERENCE) ? readdirSync(REFERENCE) : [];
    const cases: [work: string, command: Command, milliseconds: number][] = [
      ['`--help`', hotasm('--help'), 40],
      ['`report` on a saved Node loop', hotasm('report', saved('loop', nodeLoop(40_000))), 150],
      ['`report` on the saved TypeScript compiler', hotasm('report', saved('compiler', typescriptCompiler())), 150],
      ...references.map((name): [string, Command, number] => [
        `\`report\` on ${name}`,
        hotasm('report', join(REFERENCE, name)),
        150,
      ]),
    ];
    for (const [work, command, milliseconds] of cases) {
      const { ours, bare } = medians(3 * rounds, {
        ours: () => run(command).seconds,
        bare: () => run([process.execPath, '-e', '0']).seconds,
      });
      const [result, target] = [`${duration(ours - bare)} more`, `${milliseconds} ms`];
      const met = 1000 * (ours - bare) <= milliseconds;
      yield { work, ours: duration(ours), peer: `\`node -e 0\`: ${duration(bare)}`, result, target, met };
    }
  },
};
