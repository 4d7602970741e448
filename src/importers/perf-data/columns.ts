// Which of a file's events become the profile's columns.
import { READ } from '../../formats/perf/counter-values.ts';
import { SAMPLE } from '../../formats/perf/sample-layout.ts';
import type { FileEvent } from '../../formats/perf-file/attributes.ts';
import type { EventAccount } from '../../model/profile.ts';
import type { Feed } from './feed.ts';

/** A CPU with several kinds of core has one event for each: `cpu_core/cycles/u` and `cpu_atom/cycles/u`. */
const OF_ONE_KIND_OF_CORE = /^(?:cpu_(?:core|atom|lowpower)|armv\d\w*|apple_\w+)\/(.+)\/(\w*)$/;

export interface Column {
  name: string;
  /** Indices of the file's events. */
  members: number[];
}

function columnName({ name }: FileEvent): string {
  const [, event, modifiers] = OF_ONE_KIND_OF_CORE.exec(name) ?? [];
  return event ? event + (modifiers && `:${modifiers}`) : name;
}

/** In the file's order, with or without samples. */
export function columnsOf(events: readonly FileEvent[]): Column[] {
  const columns = new Map<string | number, Column>();
  for (const [index, event] of events.entries()) {
    const name = columnName(event);
    const key = name === event.name ? index : name;
    columns.set(key, { name, members: [...(columns.get(key)?.members ?? []), index] });
  }
  return [...columns.values()];
}

export function sumOver({ members }: Column, counts: readonly number[]): number {
  return members.reduce((sum, index) => sum + (counts[index] ?? 0), 0);
}

/** `counted` has the symbolizer's sums for each column. */
export function accountsOf(
  columns: readonly Column[],
  counted: readonly EventAccount[],
  events: readonly FileEvent[],
  feed: Feed,
): EventAccount[] {
  // Where the kernel counts losses by event, perf ends the file with those counts, which repeat the lost records.
  const repeated = events[0]!.readFormat & READ.lost ? feed.lostSamples.reduce((sum, count) => sum + count, 0) : 0;
  return columns.map((column, index) => {
    const { frequency, sampleType } = events[column.members[0]!]!;
    const periodsKnown = frequency === null || (sampleType & (SAMPLE.period | SAMPLE.read)) !== 0;
    return {
      ...counted[index]!,
      frequency,
      total: periodsKnown ? counted[index]!.total : null,
      lost: sumOver(column, feed.lostSamples) + (index === 0 ? Math.max(0, feed.lostRecords - repeated) : 0),
      throttled: sumOver(column, feed.throttles),
    };
  });
}
