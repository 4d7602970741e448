import { gzipSync } from 'node:zlib';
import {
  type FunctionInput,
  type LocationInput,
  type MappingInput,
  Profile,
  type SampleInput,
  StringTable,
} from 'pprof-format';
import type { Report } from '../model/profile.ts';
import type { ReportOptions } from '../model/report-options.ts';
import { treesOf } from './stacks/index.ts';
import { type Frame, type Measure, pathTo, type Tree, weightedNodes } from './stacks/tree.ts';

/** One gzipped message. Each sample has a `profile` label, by which pprof's `-tagfocus` picks a benchmark. */
export function render(report: Report, options: ReportOptions): Uint8Array {
  const trees = treesOf(report, options);
  const strings = new StringTable();
  const measuresOf = ({ count, events }: Tree): Measure[] => [...new Set([count, ...events])];
  const keyOf = ({ name, unit }: Measure): string => `${name} ${unit}`;
  const types = [...new Map(trees.flatMap(({ tree }) => measuresOf(tree)).map((it) => [keyOf(it), it])).values()];

  const code = new CodeTables(strings);
  const sample = trees.flatMap(({ profile, tree }): SampleInput[] => {
    const own = measuresOf(tree);
    const columns = types.map((type) => own.filter((measure) => keyOf(measure) === keyOf(type)));
    const label = [{ key: strings.dedup('profile'), str: strings.dedup(profile.name) }];
    const locations = tree.frames.map((frame) => code.add(frame));
    return weightedNodes(tree, own).map((node) => ({
      locationId: pathTo(tree, node)
        .map((frame) => locations[frame]!)
        .reverse(),
      value: columns.map((measures) => Math.round(measures.reduce((sum, { values }) => sum + values[node]!, 0))),
      label,
    }));
  });

  const message = new Profile({
    sampleType: types.map(({ name, unit }) => ({
      type: strings.dedup(name),
      unit: strings.dedup(unit.replace(' ', '_')),
    })),
    defaultSampleType: strings.dedup(trees[0]?.tree.events[0]?.name ?? ''),
    durationNanos: Math.round(report.profiles.reduce((sum, { durationNs }) => sum + (durationNs ?? 0), 0)),
    sample,
    mapping: [...code.mappings.values()],
    location: code.locations,
    function: code.functions,
    stringTable: strings,
  });
  return gzipSync(message.encode());
}

/** pprof's tables of code, whose ids count from 1. */
class CodeTables {
  readonly mappings = new Map<string, MappingInput>();
  readonly locations: LocationInput[] = [];
  readonly functions: FunctionInput[] = [];
  readonly #strings: StringTable;

  constructor(strings: StringTable) {
    this.#strings = strings;
  }

  /** Returns the id of the frame's location. */
  add({ name, symbol, module }: Frame): number {
    const file = module ?? '';
    // `hasFunctions` keeps pprof from looking for the binary.
    const mapping = this.mappings.get(file) ?? {
      id: this.mappings.size + 1,
      filename: this.#strings.dedup(file),
      hasFunctions: true,
    };
    this.mappings.set(file, mapping);
    const id = this.functions.length + 1;
    // pprof shortens a name that equals its system name as though it were C++, and would drop the tier.
    this.functions.push({
      id,
      name: this.#strings.dedup(name),
      systemName: this.#strings.dedup(symbol === name ? '' : symbol),
    });
    this.locations.push({ id, mappingId: mapping.id, line: [{ functionId: id }] });
    return id;
  }
}
