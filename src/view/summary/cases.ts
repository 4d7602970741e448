import type { Profile } from '../../model/profile.ts';
import { heatBar } from '../heat.ts';
import { formatNumber, formatTime } from '../numbers.ts';
import { plain, styled } from '../segments.ts';
import { BARS, left, right, type Table, tableOf } from '../table.ts';
import { countersOf, counterText, intervalText, resultsOf, scoreText } from './account.ts';

/** One row for each benchmark case. */
export function casesTable(profiles: readonly Profile[]): Table {
  const counters = profiles.map(({ benchmark }) => (benchmark ? countersOf(benchmark) : new Map<string, number>()));
  const names = [...new Set(counters.flatMap((values) => [...values.keys()]))];
  const slowest = profiles.reduce((most, { benchmark }) => Math.max(most, benchmark?.timing?.nsPerOp ?? 0), 0);
  const columns = [
    left('case'),
    right('time/op'),
    left('95%'),
    BARS,
    right('score'),
    right('allocated'),
    ...names.map(right),
  ];
  const rows = profiles.map(({ name, benchmark }, index) => {
    const { timing = null, score = null } = benchmark ? resultsOf(benchmark) : {};
    const allocated = benchmark?.allocatedBytesPerOp ?? null;
    const values = names.map((counter) => counters[index]!.get(counter));
    return {
      cells: [
        plain(name),
        styled('strong', timing ? formatTime(timing.nsPerOp) : ''),
        styled('dim', timing ? intervalText(timing) : ''),
        heatBar(benchmark?.timing?.nsPerOp ?? 0, slowest, 'loop'),
        plain(scoreText(score)),
        plain(allocated === null ? '' : `${formatNumber(allocated)} B`),
        ...values.map((value) => plain(value === undefined ? '' : counterText(value))),
      ],
    };
  });
  return tableOf('Cases', columns, rows);
}
