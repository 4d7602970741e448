// perf.data, streamed through the decoder and the symbolizer that live recording uses.
import { statSync } from 'node:fs';
import { RecordDecoder } from '../../formats/perf/record-decoder.ts';
import { SAMPLE } from '../../formats/perf/sample-layout.ts';
import { Description } from '../../formats/perf-file/description.ts';
import { MAX_FILE_EVENTS, MAX_IDS, pastEventLimit } from '../../formats/perf-file/header.ts';
import { FINISHED_ROUND, FIRST_PERF_RECORD, RecordStream } from '../../formats/perf-file/record-stream.ts';
import { blankEvent, blankProfile } from '../../model/blank.ts';
import type { Profile, Report } from '../../model/profile.ts';
import { attempt } from '../../runtimes/shared/files.ts';
import { Symbolizer } from '../../symbolize/symbolizer.ts';
import type { ImportOptions, Input } from '../input.ts';
import { accountsOf, columnsOf, sumOver } from './columns.ts';
import { Feed } from './feed.ts';
import { MappingRepair } from './mappings.ts';
import { noSamples, notesOf, type Reading } from './notes.ts';
import { openSource, type Source } from './source.ts';

export async function importPerfData(input: Input, options: ImportOptions): Promise<Report> {
  const source = openSource(input);
  try {
    const arch = source.description.arch ?? archOfLoader(source.first);
    const symbolizer = await Symbolizer.create({
      ...options,
      arch,
      live: null,
      monotonic: source.description.events.some(({ monotonic }) => monotonic),
      searchFolders: input.folder === null ? [] : [input.folder],
    });
    const description = source.piped ? new Description() : source.description;
    // A pipe that is read as it is written has no time of its own.
    const writtenAt = attempt(() => statSync(input.folder === null ? '/dev/stdin' : input.name));
    const mappings = new MappingRepair(input.folder, writtenAt?.isFile() ? writtenAt.mtimeMs : Date.now());
    const feed = new Feed(symbolizer, description, mappings);
    let reading: Reading;
    try {
      reading = readRecords(input.name, source, description, feed);
    } finally {
      feed.finish();
    }
    return { profiles: [profileOf(input.name, arch, reading, feed, symbolizer)], failures: [] };
  } finally {
    source.close();
  }
}

/** For a file that does not state its architecture: the dynamic loader that its first processes mapped has it. */
function archOfLoader(records: Uint8Array): string | null {
  const text = Buffer.from(records.buffer, records.byteOffset, records.length).toString('latin1');
  const machine = /\/(?:ld-linux-|ld-musl-)(x86[-_]64|aarch64)\.so|\/(x86_64|aarch64)-linux-gnu\/ld-/.exec(text);
  return machine && (machine[0].includes('aarch64') ? 'arm64' : 'x64');
}

function readRecords(name: string, source: Source, description: Description, feed: Feed): Reading {
  const decoder = new RecordDecoder(feed);
  let [added, ids] = [0, 0];
  const addEvents = (): void => {
    for (const event of description.events.slice(added)) {
      ids += event.ids.length;
      if (added === MAX_FILE_EVENTS || ids > MAX_IDS) throw pastEventLimit(name);
      decoder.addEvent(added++, event, event.ids);
    }
  };
  addEvents();
  const records = new RecordStream((view, start, end) => {
    const type = view.getUint32(start, true);
    if (type < FIRST_PERF_RECORD) decoder.decode(view, start, end);
    else if (type === FINISHED_ROUND) feed.endRound();
    else {
      description.addRecord(view, start, end);
      addEvents();
    }
  });
  for (let piece = source.first; piece.length > 0 && !records.damaged; piece = source.next()) records.push(piece);
  return { description, cut: source.cut || records.cut, damaged: records.damaged, unreadable: decoder.unreadable };
}

function profileOf(name: string, arch: string | null, reading: Reading, feed: Feed, symbolizer: Symbolizer): Profile {
  const { events, cpu } = reading.description;
  const all = columnsOf(events);
  const columns = all.filter((column) => sumOver(column, feed.samples) > 0);
  if (columns.length === 0) throw noSamples(name, reading);
  const silent = all.filter((column) => !columns.includes(column) && !events[column.members[0]!]!.dummy);
  const first = events[columns[0]!.members[0]!]!;

  symbolizer.arrangeEvents(events.map((_, event) => columns.findIndex(({ members }) => members.includes(event))));
  const base: Profile = {
    ...blankProfile(name, 'perf.data'),
    arch,
    cpu,
    sampler: 'perf',
    events: columns.map((column) => blankEvent(column.name)),
    durationNs: first.sampleType & SAMPLE.time ? feed.lastTime - feed.firstTime : null,
    kernelSampled: first.inKernel,
    notes: notesOf(
      reading,
      arch,
      first,
      silent.map((column) => column.name),
    ),
  };
  const profile = symbolizer.profile(base, 0);
  return { ...profile, events: accountsOf(columns, profile.events, events, feed) };
}
