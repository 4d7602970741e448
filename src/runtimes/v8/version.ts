import { addressAt, viewOf } from '../../model/address.ts';
import type { ProcessContext } from '../../model/code.ts';

/** `node::per_process::metadata`, which begins with `process.versions.node` as a libstdc++ string. */
const METADATA = '_ZN4node11per_process8metadataE';
const LONGEST_VERSION = 40;

/** `pattern` matches the path of the file that holds Node. */
export function nodeVersion(process: ProcessContext, pattern: RegExp): string | null {
  const { mappings, memory } = process;
  for (const mapping of mappings.filter(({ path }) => pattern.test(path))) {
    const address = memory && process.symbolAddress(mapping, METADATA);
    const string = address ? memory?.read(address, 8) : null;
    const text = string && memory?.read(addressAt(viewOf(string), 0), LONGEST_VERSION);
    if (text) return /^(\d+\.\d+\.\d+[\w.-]*)\0/.exec(Buffer.from(text).toString('latin1'))?.[1] ?? null;
  }
  return null;
}
