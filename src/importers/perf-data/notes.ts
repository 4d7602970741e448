// What limits an imported recording, and why one has nothing to show.
import { SAMPLE } from '../../formats/perf/sample-layout.ts';
import type { FileEvent } from '../../formats/perf-file/attributes.ts';
import { type Description, FEATURE } from '../../formats/perf-file/description.ts';
import { HotasmError } from '../../model/errors.ts';

/** How the reading went. */
export interface Reading {
  description: Description;
  cut: boolean;
  damaged: boolean;
  unreadable: number;
}

const DECODE_TRACE = 'Turn it into samples with `perf inject --itrace=i10us --strip`, and open the result.';
const MAX_NAMED_EVENTS = 5;

export function noSamples(name: string, { description: { features }, cut, damaged, unreadable }: Reading): HotasmError {
  const causes: [boolean, string][] = [
    [damaged || unreadable > 0, 'is damaged before its first sample. Copy it again as a binary file, or record again.'],
    [cut, 'is cut off before its first sample. Copy or record it again.'],
    [features.has(FEATURE.stat), 'holds the totals of `perf stat record`, and no samples. Use `perf record`.'],
    [features.has(FEATURE.trace), `holds only a hardware trace. ${DECODE_TRACE}`],
    [features.has(FEATURE.folder), 'keeps its samples in the other files of its folder. Record without --threads.'],
    [true, 'holds no samples. Record a longer run, or raise the rate with `perf record -F`.'],
  ];
  return new HotasmError('input', `${name} ${causes.find(([applies]) => applies)![1]}`);
}

/** `first` is the event of the first column, and `silent` names those that were left out for having no samples. */
export function notesOf(reading: Reading, arch: string | null, first: FileEvent, silent: readonly string[]): string[] {
  const { description, cut, damaged, unreadable } = reading;
  const traced = description.features.has(FEATURE.trace);
  const named = silent.slice(0, MAX_NAMED_EVENTS).join(', ') + (silent.length > MAX_NAMED_EVENTS ? ' and more' : '');
  const notes: [boolean, string][] = [
    [damaged, 'The file is damaged, so only the samples before the damage are counted. Copy or record it again.'],
    [
      cut && !damaged,
      'The file is cut off, so only the samples before the cut are counted, and binaries may be unnamed for lack of ' +
        'their build ids. Copy it again, or stop perf with Ctrl-C so that it can finish the file.',
    ],
    [unreadable > 0, `${unreadable} of the file's records are malformed, and were left out.`],
    [traced, `The file's hardware trace is not decoded. ${DECODE_TRACE}`],
    [silent.length > 0 && !traced, `There are no samples of ${named}.`],
    [arch === null, 'The file does not say which architecture it is of, so it has shares but no listings.'],
    [
      arch !== null && arch !== 'x64' && arch !== 'arm64',
      `Only x64 and arm64 code is decoded, so this ${arch} recording has shares but no listings.`,
    ],
    [
      (first.sampleType & SAMPLE.callchain) !== 0 && !first.walksUserStack && !(first.sampleType & SAMPLE.branchStack),
      'Stacks recorded with --call-graph dwarf are not unwound, so user code has no callers. Record with -g instead.',
    ],
  ];
  return notes.filter(([applies]) => applies).map(([, note]) => note);
}
