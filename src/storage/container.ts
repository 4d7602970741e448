import { promisify } from 'node:util';
import { deflate, inflateSync } from 'node:zlib';
import { viewOf } from '../model/address.ts';
import { HotasmError } from '../model/errors.ts';

// "HOTASM\r\n", the version and the number of sections; each section's stored and inflated length; the zlib streams.
// The line ending shows a transfer that took the file for text.
const MAGIC = Buffer.from('HOTASM\r\n');
const HEADER_BYTES = 16;
const ENTRY_BYTES = 8;

const FORMAT_VERSION = 1;
export const MAX_FILE_BYTES = 2 ** 30;
const MAX_SECTION_BYTES = 500 * 2 ** 20;
const MAX_INFLATED_BYTES = 4 * 2 ** 30;

export function isProfileFile(head: Uint8Array): boolean {
  return Buffer.compare(head.subarray(0, 6), MAGIC.subarray(0, 6)) === 0;
}

export function damaged(name: string, cause: string): HotasmError {
  return new HotasmError(
    'input',
    `${name} is a damaged profile: ${cause}. Copy it again as a binary file, or record anew.`,
  );
}

/** Gathers sections, each compressed on another thread while the next is being made. */
export class SectionWriter {
  readonly #sections: { length: number; stored: Promise<Buffer> }[] = [];

  get nextIndex(): number {
    return this.#sections.length;
  }

  add(bytes: Uint8Array): number {
    // One call to zlib must do it all, since this thread is too busy to ask for more.
    const stored = promisify(deflate)(bytes, { level: 1, chunkSize: bytes.length + 1024 });
    return this.#sections.push({ length: bytes.length, stored }) - 1;
  }

  async finish(): Promise<Uint8Array> {
    const stored = await Promise.all(this.#sections.map((section) => section.stored));
    const header = Buffer.alloc(HEADER_BYTES + ENTRY_BYTES * stored.length);
    MAGIC.copy(header);
    header.writeUInt32LE(FORMAT_VERSION, 8);
    header.writeUInt32LE(stored.length, 12);
    for (const [index, { length }] of this.#sections.entries()) {
      header.writeUInt32LE(stored[index]!.length, HEADER_BYTES + ENTRY_BYTES * index);
      header.writeUInt32LE(length, HEADER_BYTES + ENTRY_BYTES * index + 4);
    }
    return Buffer.concat([header, ...stored]);
  }
}

/** Inflates each section when it is first asked for. */
export class SectionReader {
  readonly name: string;
  readonly #sections: { stored: Uint8Array; length: number; inflated?: Buffer }[] = [];

  constructor(name: string, bytes: Uint8Array) {
    this.name = name;
    if (bytes.length < HEADER_BYTES) throw damaged(name, 'it is cut off');
    if (MAGIC.compare(bytes, 0, MAGIC.length) !== 0) throw damaged(name, 'its line endings were converted');
    const view = viewOf(bytes);
    const version = view.getUint32(8, true);
    if (version !== FORMAT_VERSION) {
      throw new HotasmError('input', `${name} has format version ${version}, which needs a newer hotasm. Upgrade it.`);
    }
    const tableEnd = HEADER_BYTES + ENTRY_BYTES * view.getUint32(12, true);
    let [position, inflatedBytes] = [tableEnd, 0];
    for (let entry = HEADER_BYTES; entry < tableEnd && position <= bytes.length; entry += ENTRY_BYTES) {
      const [end, length] = [position + view.getUint32(entry, true), view.getUint32(entry + 4, true)];
      inflatedBytes += length;
      if (length > MAX_SECTION_BYTES || inflatedBytes > MAX_INFLATED_BYTES) {
        throw damaged(name, 'it claims more than the limit of 500 MiB in a section or 4 GiB in all');
      }
      this.#sections.push({ stored: bytes.subarray(position, end), length });
      position = end;
    }
    if (position !== bytes.length) throw damaged(name, position > bytes.length ? 'it is cut off' : 'it is too long');
  }

  get count(): number {
    return this.#sections.length;
  }

  read(index: number): Buffer {
    const section = this.#sections[index];
    if (!section) throw damaged(this.name, 'a section is missing');
    try {
      const maxOutputLength = Math.max(1, section.length);
      section.inflated ??= inflateSync(section.stored, { maxOutputLength, chunkSize: maxOutputLength + 64 });
      return section.inflated;
    } catch {
      throw damaged(this.name, `section ${index} fails its checksum`);
    }
  }
}
