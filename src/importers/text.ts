import { HotasmError } from '../model/errors.ts';
import type { Report } from '../model/profile.ts';
import { SourceFiles } from '../symbolize/source-files.ts';
import type { ImportOptions, Input } from './input.ts';
import { perfAnnotate } from './perf-annotate/index.ts';
import { perfasm } from './perfasm/index.ts';
import { readLines } from './shared/lines.ts';
import { TextFile, type TextFormat, type TextReader } from './shared/reader.ts';

const FORMATS: readonly TextFormat[] = [perfasm, perfAnnotate];

/** How much of what precedes the first telltale line is kept for the reader. */
const PREAMBLE_CHARACTERS = 2 ** 22;

const OPENS = 'hotasm opens .hotasm profiles, perf.data, and the text of perf annotate and JMH perfasm.';

/** Files that people mistake for one that can be opened, by their first bytes. */
const WRONG_BYTES: readonly [RegExp, string][] = [
  [/^(1f8b|504b0304|28b52ffd|fd377a58|425a68)/, 'is compressed. Unpack it first.'],
  [/^7f454c46/, 'is a program, not a profile. Profile it with `hotasm record -- <command>`.'],
  [/^4454694a/, 'is a jitdump, which holds no samples. Open the perf.data that was recorded with it.'],
];

const WRONG_TEXT: readonly [RegExp, string][] = [
  [/\0/, `is a binary file of an unknown kind. ${OPENS}`],
  [/# (JMH|Benchmark: )/, 'is a JMH log with no perfasm output. Run JMH with `-prof perfasm`, or use `hotasm run`.'],
  [/^# +(Children|Overhead) /m, 'is the text of `perf report`, which has no instructions. Open the perf.data itself.'],
  [/^ *[[{]/, `looks like JSON, which is an output format only. ${OPENS}`],
  [/^ *<(!doctype|html)/i, 'is a web page. Save the raw text of the report, or copy it from the page.'],
  [/Disassembly of section|^ *0x[0-9a-f]+: /m, 'is a disassembly with no samples. Use perf annotate or JMH perfasm.'],
];

/** Opens perf annotate or perfasm text, recognised by content; throws a HotasmError that names the cause otherwise. */
export function importText(input: Input, { sourceRoots = [] }: ImportOptions = {}): Report {
  const start = Buffer.from(input.head.subarray(0, 4)).toString('hex');
  const wrongBytes = WRONG_BYTES.find(([pattern]) => pattern.test(start));
  if (wrongBytes) throw new HotasmError('input', `${input.name} ${wrongBytes[1]}`);

  const file = new TextFile(input.name, sourceRoots.length > 0 ? new SourceFiles(sourceRoots, false) : null);
  let reader = null as TextReader | null;
  let opening = '';
  let preamble: [line: string, number: number][] = [];
  let characters = 0;
  readLines(input, (line, number) => {
    if (reader) return reader.read(line, number);
    if (opening.length < 2 ** 14) opening += `${line}\n`;
    preamble.push([line, number]);
    characters += line.length;
    reader = FORMATS.find((format) => format.recognises(line))?.reader(file) ?? null;
    if (reader) for (const held of preamble) reader.read(...held);
    if (reader || characters > PREAMBLE_CHARACTERS) [preamble, characters] = [[], 0];
  });
  if (reader) return { profiles: reader.finish(), failures: [] };

  const cause = WRONG_TEXT.find(([pattern]) => pattern.test(opening))?.[1] ?? `is not a profile. ${OPENS}`;
  throw new HotasmError('input', `${input.name} ${opening ? cause : 'is empty.'}`);
}
