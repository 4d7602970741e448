// The header of a perf.data: the magic number, its own size, the size of an attribute entry, the (offset, size) of the
// attributes, of the data and of an unused table, and a bitmap of features. A pipe's header ends after its size.
import { uint64At, viewOf } from '../../model/address.ts';
import { HotasmError } from '../../model/errors.ts';
import type { ReadAt } from '../elf/file.ts';
import { parseEvent, SMALLEST_ATTRIBUTES } from './attributes.ts';
import { Description, FEATURE } from './description.ts';

export const PIPE_HEADER_BYTES = 16;
export const MAX_FILE_EVENTS = 1024;
/** One for each event on each CPU or thread. */
export const MAX_IDS = 2 ** 20;
const FILE_HEADER_BYTES = 104;
const SECTION_BYTES = 16;
const LARGEST_ATTRIBUTES = 4096;
const MAX_FEATURE_BYTES = 64 * 2 ** 20;

export interface FileHeader {
  description: Description;
  dataOffset: number;
  /** Null where perf was killed before it could fill this in. */
  dataSize: number | null;
  /** The file ends before its last feature. */
  cut: boolean;
}

/** Whether the records follow at once, with the description among them. Throws for a kind that cannot be read. */
export function isPipeMode(name: string, head: Uint8Array): boolean {
  const magic = String.fromCharCode(...head.subarray(0, 8));
  if (magic !== 'PERFILE2') {
    const kind = magic === 'PERFFILE' ? 'by a perf older than 3.4' : 'on a big-endian machine';
    throw new HotasmError(
      'input',
      `${name} was recorded ${kind}, which hotasm does not read. Open the output of \`perf annotate --stdio\` instead.`,
    );
  }
  if (head.length < PIPE_HEADER_BYTES) throw cutInHeader(name);
  return uint64At(viewOf(head), 8) === PIPE_HEADER_BYTES;
}

export function pastEventLimit(name: string): HotasmError {
  const limit = `${MAX_FILE_EVENTS} events or ${MAX_IDS} counters`;
  return new HotasmError('input', `${name} has over ${limit}, which is past hotasm's limit. Record fewer events.`);
}

function cutInHeader(name: string): HotasmError {
  return new HotasmError(
    'input',
    `${name} is cut off inside its header, and holds no samples. Copy or record it again.`,
  );
}

function damaged(name: string): HotasmError {
  return new HotasmError('input', `${name} has a damaged header. Copy it again as a binary file, or record it again.`);
}

export function readFileHeader(name: string, read: ReadAt): FileHeader {
  const whole = (position: number, length: number): DataView => {
    const bytes = read(position, length);
    if (bytes.length < length) throw cutInHeader(name);
    return viewOf(bytes);
  };
  const header = whole(0, FILE_HEADER_BYTES);
  const field = (index: number): number => uint64At(header, 8 * index);
  const [entrySize, entries, dataOffset, dataSize] = [field(2), field(3), field(5), field(6)];
  const attributeBytes = entrySize - SECTION_BYTES;
  const count = field(4) / entrySize;
  const sized = attributeBytes >= SMALLEST_ATTRIBUTES && attributeBytes <= LARGEST_ATTRIBUTES;
  if (field(1) !== FILE_HEADER_BYTES || !sized || !Number.isInteger(count) || count === 0) throw damaged(name);
  if (dataOffset < FILE_HEADER_BYTES) throw damaged(name);
  if (count > MAX_FILE_EVENTS) throw pastEventLimit(name);

  const description = new Description();
  for (let index = 0, ids = 0; index < count; index++) {
    const at = entries + index * entrySize;
    const section = whole(at + attributeBytes, SECTION_BYTES);
    ids += uint64At(section, 8) / 8;
    if (ids > MAX_IDS) throw pastEventLimit(name);
    description.events.push(parseEvent(whole(at, attributeBytes), whole(uint64At(section, 0), uint64At(section, 8))));
  }
  const cut = dataSize === 0 || !readFeatures(read, header, dataOffset + dataSize, description);
  return { description, dataOffset, dataSize: dataSize || null, cut };
}

/** After the data comes a section for each bit that is set. Returns whether all that matter were there. */
function readFeatures(read: ReadAt, header: DataView, table: number, description: Description): boolean {
  const wanted: number[] = Object.values(FEATURE);
  let complete = true;
  for (let feature = 0, at = table; feature < 32; feature++) {
    if (((header.getUint32(72, true) >>> feature) & 1) === 0) continue;
    const section = viewOf(read(at, SECTION_BYTES));
    at += SECTION_BYTES;
    if (section.byteLength < SECTION_BYTES) return false;
    if (!wanted.includes(feature)) continue;
    const size = Math.min(uint64At(section, 8), MAX_FEATURE_BYTES);
    const bytes = read(uint64At(section, 0), size);
    if (bytes.length === size) description.addFeature(feature, viewOf(bytes));
    else complete = false;
  }
  return complete;
}
