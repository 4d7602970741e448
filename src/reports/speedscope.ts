import type { Report } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { printableJson } from '../view/printable.ts';
import { treesOf } from './stacks/index.ts';
import { pathTo, weightedNodes } from './stacks/tree.ts';

const SCHEMA = 'https://www.speedscope.app/file-format-schema.json';

/** A sampled profile for each event of each profile. */
export function render(report: Report, options: ReportOptions): string {
  const frames: { name: string; file?: string }[] = [];
  const profiles = treesOf(report, options).flatMap(({ profile, tree }) => {
    const base = frames.length;
    for (const { name, module } of tree.frames) frames.push({ name, file: module ?? undefined });
    return tree.events.map((measure) => {
      const nodes = weightedNodes(tree, [measure]);
      const shares = measure.unit === 'basis points';
      const weights = nodes.map((node) => measure.values[node]! / (shares ? 100 : 1));
      return {
        type: 'sampled',
        name: `${profile.name} (${measure.name}${shares ? ', percent' : ''})`,
        unit: measure.unit === 'nanoseconds' ? measure.unit : 'none',
        startValue: 0,
        endValue: weights.reduce((sum, weight) => sum + weight, 0),
        samples: nodes.map((node) => pathTo(tree, node).map((frame) => base + frame)),
        weights,
      };
    });
  });
  const name = report.profiles[0]?.name;
  return printableJson({
    $schema: SCHEMA,
    exporter: 'hotasm',
    name,
    activeProfileIndex: 0,
    shared: { frames },
    profiles,
  });
}
