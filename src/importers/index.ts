import { HotasmError } from '../model/errors.ts';
import type { Report } from '../model/profile.ts';
import { isProfileFile, MAX_FILE_BYTES } from '../storage/container.ts';
import type { ImportOptions, Input } from './input.ts';
import { withInput } from './open-input.ts';

interface Importer {
  recognises(head: Uint8Array): boolean;
  open(input: Input, options: ImportOptions): Promise<Report>;
}

async function openSaved(input: Input): Promise<Report> {
  const chunks: Uint8Array[] = [];
  for (let total = 0; chunks.at(-1)?.length !== 0; total += chunks.at(-1)!.length) {
    if (Math.max(total, input.size ?? 0) > MAX_FILE_BYTES) {
      throw new HotasmError('input', `${input.name} is larger than the limit of 1 GiB for a saved profile.`);
    }
    const chunk = Buffer.allocUnsafe(2 ** 20);
    chunks.push(chunk.subarray(0, input.read(chunk)));
  }
  return (await import('../storage/decode.ts')).decodeReport(input.name, Buffer.concat(chunks));
}

/** Asked in order. Text has no signature, so it comes last and explains what it cannot read. */
const IMPORTERS: readonly Importer[] = [
  { recognises: isProfileFile, open: openSaved },
  {
    recognises: (head) => /^(PERFILE2|2ELIFREP|PERFFILE)/.test(String.fromCharCode(...head.subarray(0, 8))),
    open: async (input, options) => (await import('./perf-data/index.ts')).importPerfData(input, options),
  },
  {
    recognises: () => true,
    open: async (input, options) => (await import('./text.ts')).importText(input, options),
  },
];

/** Opens a saved profile, a perf.data, or perf annotate or perfasm text. `-` is standard input. */
export function openReport(path: string, options: ImportOptions = {}): Promise<Report> {
  return withInput(path, (input) => IMPORTERS.find(({ recognises }) => recognises(input.head))!.open(input, options));
}
