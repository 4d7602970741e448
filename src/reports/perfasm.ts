// The layout of JMH's perfasm profiler.
import { functionMatcher, requireMatch } from '../analysis/selection.ts';
import type { Profile, Report } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { formatTime } from '../view/numbers.ts';
import { printable } from '../view/printable.ts';
import { columns, descriptionsOf, rule } from './perfasm/layout.ts';
import { listingLines } from './perfasm/listing.ts';
import { hasNoTotals, regionsOf, type TableRegion } from './perfasm/regions.ts';
import { tableLines } from './perfasm/tables.ts';

export function render({ profiles }: Report, options: ReportOptions): string {
  requireMatch(profiles, options);
  const lines = profiles.flatMap((profile) => profileLines(profile, options));
  return `${lines.map((line) => printable(line).trimEnd()).join('\n')}\n`;
}

function profileLines(profile: Profile, options: ReportOptions): string[] {
  const local = hasNoTotals(profile);
  const descriptions = descriptionsOf(profile);
  const regions = regionsOf(profile, options, local);
  const matches = options.function === null ? null : functionMatcher(options.function);
  const threshold = matches || options.all || local ? 0 : options.threshold;
  const printed = regions.filter(({ function: index, percents }) =>
    matches ? matches(profile.functions[index]!) : threshold === 0 || (percents[0] ?? 0) > threshold,
  );

  const regionLines = ({ function: index, percents, rows }: TableRegion, rank: number): string[] => {
    const func = profile.functions[index]!;
    const { source, name } = descriptions[index]!;
    const span = rows && {
      first: Math.max(0, rows.first - options.margin),
      last: Math.min(func.listing!.instructions.length - 1, rows.last + options.margin),
    };
    return [
      rule(`Hottest Region ${rank + 1}`),
      `${source}, ${name}`,
      '',
      ...(span
        ? listingLines(profile, func, span, options.syntax, local)
        : [' <no assembly is recorded, native region>']),
      rule(),
      `${columns(percents, true)}<total for region ${rank + 1}>`,
      '',
    ];
  };
  return [
    ...headerLines(profile),
    ...thresholdLines(profile, threshold, printed.length > 0, local),
    '',
    ...printed.flatMap(regionLines),
    ...(local ? [] : tableLines(profile, regions, descriptions, options.top)),
  ];
}

function headerLines({ name, benchmark, events }: Profile): string[] {
  return [
    `# Profile: ${name}`,
    ...(benchmark?.timing ? [`# Time: ${formatTime(benchmark.timing.nsPerOp)}/op`] : []),
    'Perf output processed:',
    ...events.map(
      (event, index) =>
        ` Column ${index + 1}: ${event.name}${event.samples === null ? '' : ` (${event.samples} events)`}`,
    ),
    '',
  ];
}

function thresholdLines({ events }: Profile, threshold: number, any: boolean, local: boolean): string[] {
  const percent = `${threshold.toFixed(2)}%`;
  if (!any)
    return [
      `WARNING: No hottest code region above the threshold (${percent}) for disassembly.`,
      'Use --threshold to lower it.',
    ];
  return [
    `Hottest code regions (>${percent} "${events[0]?.name}" events):`,
    local
      ? " Event counts are percents of each function's event count. The source does not give the functions' shares."
      : ' Event counts are percents of total event count.',
  ];
}
