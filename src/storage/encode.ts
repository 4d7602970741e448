import { HotasmError } from '../model/errors.ts';
import type { MachineCode, Scope } from '../model/instruction.ts';
import type { Profile, Report, StackTable } from '../model/profile.ts';
import { SectionWriter } from './container.ts';
import type { CodePlace, StoredCode, StoredProfile } from './schema.ts';

/** Functions come hottest first, so a default report inflates only the first of the sections that hold code. */
const CODE_SECTION_BYTES = 256 * 1024;

function storedCode(code: MachineCode): StoredCode {
  const scopes = new Map<Scope, number>();
  const indexOf = (scope: Scope): number => scopes.get(scope) ?? scopes.set(scope, scopes.size).size - 1;
  return {
    address: code.address,
    entries: [...code.entries],
    hits: code.hits,
    targets: [...code.targets],
    constants: [...code.constants].map(([offset, bytes]) => [offset, Buffer.from(bytes).toString('hex')]),
    marks: [...code.marks].map(([offset, marks]) => [offset, [...marks]]),
    ranges: code.scopes.map((range) => [range.start, range.end, range.scopes.map(indexOf), range.bytecode]),
    scopes: [...scopes.keys()],
  };
}

function stackBytes({ parents, functions, samples, weights }: StackTable): Buffer {
  const columns = [parents, functions, samples, ...weights];
  return Buffer.concat(columns.map((column) => new Uint8Array(column.buffer, column.byteOffset, column.byteLength)));
}

function storedProfile(profile: Profile, sections: SectionWriter): StoredProfile {
  const { origin, printedRegions, ...rest } = profile;
  if (origin === 'perf annotate' || origin === 'perfasm') {
    throw new HotasmError('input', `${profile.name} came from text, which has no code bytes to save. Keep that file.`);
  }
  const stacks = profile.stacks && sections.add(stackBytes(profile.stacks));

  let parts: Uint8Array[] = [];
  let length = 0;
  const flush = (): void => {
    if (length > 0) sections.add(Buffer.concat(parts));
    [parts, length] = [[], 0];
  };
  const place = (code: MachineCode): CodePlace => {
    if (length >= CODE_SECTION_BYTES) flush();
    const json = Buffer.from(JSON.stringify(storedCode(code)));
    const offset = length;
    parts.push(json, code.bytes);
    length += json.length + code.bytes.length;
    return [sections.nextIndex, offset, json.length, code.bytes.length];
  };
  const functions = profile.functions.map(({ listing, ...func }) => ({
    ...func,
    code: listing?.code ? place(listing.code) : null,
  }));
  flush();
  return { ...rest, origin, functions, stacks };
}

/** The bytes of a `.hotasm` file. Its last section is the JSON that leads to the others. */
export function encodeReport({ profiles, failures }: Report): Promise<Uint8Array> {
  const sections = new SectionWriter();
  const stored = { profiles: profiles.map((profile) => storedProfile(profile, sections)), failures };
  sections.add(Buffer.from(JSON.stringify(stored)));
  return sections.finish();
}
