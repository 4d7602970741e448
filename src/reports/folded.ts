// The input of flamegraph.pl: a line for each stack, `outer;inner count`.
import type { Report } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { printable } from '../view/printable.ts';
import { treesOf } from './stacks/index.ts';
import { pathTo, weightedNodes } from './stacks/tree.ts';

/** The format has no escapes. */
function frameText(name: string): string {
  return printable(name).replaceAll(';', ':').trim() || '?';
}

export function render(report: Report, options: ReportOptions): string {
  const counts = new Map<string, number>();
  for (const { profile, tree } of treesOf(report, options)) {
    const names = tree.frames.map(({ name }) => frameText(name));
    const root = report.profiles.length > 1 ? `${frameText(profile.name)};` : '';
    for (const node of weightedNodes(tree, [tree.count])) {
      const stack =
        root +
        pathTo(tree, node)
          .map((frame) => names[frame])
          .join(';');
      counts.set(stack, (counts.get(stack) ?? 0) + tree.count.values[node]!);
    }
  }
  return Array.from(counts, ([stack, count]) => `${stack} ${Math.round(count)}\n`).join('');
}
