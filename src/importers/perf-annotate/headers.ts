import { type Address, addressFromHex } from '../../model/address.ts';
import { blankEvent } from '../../model/blank.ts';
import type { EventAccount } from '../../model/profile.ts';
import { MAX_EVENTS } from '../shared/limits.ts';

/** What the numbers before each instruction are. */
export type Unit = 'Percent' | 'Samples' | 'Period';

/** What the lines above a listing say. */
export interface Header {
  events: EventAccount[];
  /** Listings with the same key are from one recording. */
  recording: string;
  unit: Unit | null;
  /** Percentages are of the whole recording, not of the function. */
  global: boolean;
  symbol: string | null;
  path: string;
  address: Address | null;
  /** The function's own. */
  samples: number | null;
}

export function blankHeader(): Header {
  return { events: [], recording: '', unit: null, global: false, symbol: null, path: '', address: null, samples: null };
}

// Samples: 10K of event 'cpu-clock', 1999 Hz, Event count (approx.): 5011504500, [percent: local period]
const STDIO2_HEADER =
  /Samples: (\d+[KMG]?) of events? '([^']{1,2000})',(?: (\d+) Hz,)? Event count \(approx\.\): (\d+)(?:, \[percent: (\w+) \w+\])?/;
// Samples: unknown of event 'cpu-clock', [percent: local period]    (hotasm's own, where the source has no counts)
const COUNTLESS = /Samples: (\d+|unknown) of events? '([^']{1,2000})',(?: (\d+) Hz,)?() \[percent: (\w+) \w+\]/;
export const RECORDING_HEADER = new RegExp(`${STDIO2_HEADER.source}|${COUNTLESS.source}`);
// Percent | Source code & Disassembly of sum for cpu-clock:u (573 samples, percent: local period)
export const STDIO_HEADER = /(Percent|Samples|Period) \| ?Source code & Disassembly of /;
const STDIO_SUBJECT = /^(.*?)(?: for (.*?)(?: \((\d+)(?: s.*)?)?)?$/;

/** Null when the line starts no listing. */
export function readHeader(line: string): Header | null {
  const stdio = STDIO_HEADER.exec(line);
  if (stdio) {
    const [, path, name, samples] = STDIO_SUBJECT.exec(line.slice(stdio.index + stdio[0].length)) ?? [];
    return {
      ...blankHeader(),
      events: name ? eventsNamed(name) : [],
      recording: name ?? '',
      unit: stdio[1] as Unit,
      global: line.includes('percent: global'),
      path: path ?? '',
      samples: samples ? Number(samples) : null,
    };
  }
  const [, samples, name, frequency, total, scope] = STDIO2_HEADER.exec(line) ?? COUNTLESS.exec(line) ?? [];
  if (name === undefined) return null;
  const events = eventsNamed(name).map((event) => ({ ...event, frequency: frequency ? Number(frequency) : null }));
  // A group's figures are sums over its events, and `10K` is anything from 10,000 to 10,999.
  if (events.length === 1) {
    events[0]!.samples = /^\d+$/.test(samples!) ? Number(samples) : null;
    events[0]!.total = total ? Number(total) : null;
  }
  return { ...blankHeader(), events, recording: `${name} ${samples} ${total}`, global: scope === 'global' };
}

// anon group { cpu-clock:u, task-clock:u }
function eventsNamed(text: string): EventAccount[] {
  const names = /^[^{]*\{ (.*) \}$/.exec(text)?.[1]?.split(', ', MAX_EVENTS) ?? [text];
  return names.map(blankEvent);
}

// sum() /usr/bin/sum
const SYMBOL_LINE = /^(.+)\(\) (\S.*)$/;
// sum /usr/bin/sum [Percent: local period]    (the full-screen view)
const TITLE = /^(.+?) (\/[^[]*|\[[^ \]]+\]) ?(?:\[Percent: (\w+) \w+\])?$/;
// Percent│ push %rbp    The title stands in the column of the first line, where that has no samples.
export const COLUMN_TITLE = /^(Percent|Samples|Period)(?![!-~]) ?/;
// 0000000000001149 <sum>:    0x1149 <sum>:
const FUNCTION_START = /^(?:0x|(?=[0-9a-f]{8}))([0-9a-f]{1,16}) ?(?:<(.*)>)?>?:$/;

/** The file that the full-screen view saves starts with the function, and names the event on the next line. */
export function readSavedHeader(previous: string, line: string): Header | null {
  const event = /^Event: (.+)$/.exec(line)?.[1];
  const named = event ? SYMBOL_LINE.exec(previous) : null;
  return (
    named && { ...blankHeader(), events: eventsNamed(event!), recording: event!, symbol: named[1]!, path: named[2]! }
  );
}

/** Adds what a line between the header and the first instruction says. False when it is no such line. */
export function readSubheader(header: Header, line: string, afterHeader: boolean): boolean {
  const start = FUNCTION_START.exec(line);
  if (start) {
    header.address = addressFromHex(start[1]!);
    header.symbol ??= start[2] || null;
    return true;
  }
  const named = afterHeader || line.includes('[Percent: ') ? (SYMBOL_LINE.exec(line) ?? TITLE.exec(line)) : null;
  if (named) {
    header.symbol = named[1]!;
    header.path = named[2]!.trim();
    header.global ||= named[3] === 'global';
  }
  return named !== null || line.startsWith('Disassembly of section');
}

/** Listings with no header are told apart by the full-screen view's title, or by objdump's own first line. */
export function startsAnother(header: Header, line: string): boolean {
  return (
    (header.address !== null && FUNCTION_START.test(line)) || (header.symbol !== null && line.includes('[Percent: '))
  );
}
