import * as v from 'valibot';
import { lazyListing, loadDecoder } from '../isa/index.ts';
import type { MachineCode } from '../model/instruction.ts';
import type { Profile, Report, StackTable } from '../model/profile.ts';
import { damaged, SectionReader } from './container.ts';
import { type CodePlace, codeSchema, reportSchema, type StoredProfile } from './schema.ts';

function parsed<Schema extends v.GenericSchema>(schema: Schema, json: Buffer, name: string): v.InferOutput<Schema> {
  try {
    return v.parse(schema, JSON.parse(json.toString()), { abortEarly: true });
  } catch (error) {
    const path = v.isValiError(error) ? v.getDotPath(error.issues[0]) : null;
    throw damaged(name, `${path ?? 'its JSON'} is not as the format says`);
  }
}

function readCode(sections: SectionReader, place: CodePlace, eventCount: number): MachineCode {
  const [index, offset, jsonLength, byteLength] = place;
  const section = sections.read(index).subarray(offset);
  const code = parsed(codeSchema, section.subarray(0, jsonLength), sections.name);
  const { offsets, samples, percents, nsPerOp } = code.hits;
  const consistent =
    section.length >= jsonLength + byteLength &&
    percents.length === eventCount &&
    [samples, ...percents, nsPerOp ?? offsets].every((column) => column.length === offsets.length) &&
    code.ranges.every(([, , chain]) => chain.every((scope) => scope < code.scopes.length));
  if (!consistent) throw damaged(sections.name, "a function's tables do not agree");
  return {
    address: code.address,
    bytes: section.subarray(jsonLength, jsonLength + byteLength),
    entries: code.entries,
    hits: code.hits,
    targets: new Map(code.targets),
    constants: new Map(code.constants.map(([at, hex]) => [at, Buffer.from(hex, 'hex')])),
    marks: new Map(code.marks),
    scopes: code.ranges.map(([start, end, chain, bytecode]) => ({
      start,
      end,
      scopes: chain.map((scope) => code.scopes[scope]!),
      bytecode,
    })),
  };
}

function areCounts(column: Float64Array): boolean {
  for (let node = 0; node < column.length; node++) if (!(column[node]! >= 0 && column[node]! < 2 ** 63)) return false;
  return true;
}

function isTree({ parents, functions }: StackTable, functionCount: number): boolean {
  for (let node = 0; node < parents.length; node++) {
    if (parents[node]! < -1 || parents[node]! >= node || functions[node]! >>> 0 >= functionCount) return false;
  }
  return true;
}

function readStacks(sections: SectionReader, index: number, { events, functions }: StoredProfile): StackTable {
  // Node aligns its buffers to 8 bytes, as the columns need.
  const { buffer, byteOffset: start, length } = sections.read(index);
  const size = length / (16 + 8 * events.length);
  if (!Number.isInteger(size)) throw damaged(sections.name, 'its stacks are cut off');
  const table = {
    parents: new Int32Array(buffer, start, size),
    functions: new Int32Array(buffer, start + 4 * size, size),
    samples: new Float64Array(buffer, start + 8 * size, size),
    weights: events.map((_, event) => new Float64Array(buffer, start + (16 + 8 * event) * size, size)),
  };
  if (isTree(table, functions.length) && [table.samples, ...table.weights].every(areCounts)) return table;
  throw damaged(sections.name, 'its stacks are not a tree of its functions');
}

async function readProfile(sections: SectionReader, stored: StoredProfile): Promise<Profile> {
  const decoder = await loadDecoder(stored.arch);
  const eventCount = stored.events.length;
  if (stored.functions.some((func) => func.percents.length !== eventCount)) {
    throw damaged(sections.name, 'its functions do not have a share for each event');
  }
  let stacks: StackTable | undefined;
  return {
    ...stored,
    printedRegions: [],
    // Copying thousands of them would be a good part of the time that a report takes.
    functions: stored.functions.map((func) => {
      const { code } = func;
      const listing = decoder && code && lazyListing(decoder, () => readCode(sections, code, eventCount));
      return Object.assign(func, { code: undefined, listing });
    }),
    get stacks(): StackTable | null {
      if (stored.stacks !== null) stacks ??= readStacks(sections, stored.stacks, stored);
      return stacks ?? null;
    },
  };
}

/** Opens the bytes of a `.hotasm` file. Code and stacks are inflated and checked when they are first used. */
export async function decodeReport(name: string, bytes: Uint8Array): Promise<Report> {
  const sections = new SectionReader(name, bytes);
  const { profiles, failures } = parsed(reportSchema, sections.read(sections.count - 1), name);
  return { profiles: await Promise.all(profiles.map((profile) => readProfile(sections, profile))), failures };
}
