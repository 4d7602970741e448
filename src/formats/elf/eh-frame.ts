// Function bounds from .eh_frame, which `strip` leaves because unwinding needs it. The section is a run of records:
// a CIE says how addresses are encoded, and each FDE that points back to it covers one function.
import { type Address, addressAt, viewOf } from '../../model/address.ts';
import { type ElfFile, stringAt } from './file.ts';
import { RangeIndex } from './ranges.ts';

const ABSOLUTE = 0x00;
const PC_RELATIVE = 0x10;
const SMALLEST_FDE_BYTES = 16;

export function unwindRanges(elf: ElfFile): RangeIndex {
  const section = elf.section('.eh_frame');
  const bytes = elf.contents(section);
  const view = viewOf(bytes);
  const starts = new Float64Array(Math.floor(bytes.length / SMALLEST_FDE_BYTES));
  const sizes = new Float64Array(starts.length);
  const encodings = new Map<number, number | null>();
  let count = 0;
  for (let at = 0, end = 0; at + 8 <= bytes.length; at = end) {
    end = at + 4 + view.getUint32(at, true);
    if (end < at + 8 || end > bytes.length) break;
    const distanceToCie = view.getUint32(at + 4, true);
    if (distanceToCie === 0) {
      encodings.set(at, addressEncoding(bytes.subarray(at + 8, end), elf.is64));
      continue;
    }
    const encoding = encodings.get(at + 4 - distanceToCie) ?? null;
    const width = encoding === null ? 0 : widthOf(encoding, elf.is64);
    if (width === 0 || at + 8 + 2 * width > end) continue;
    const base = (encoding! & 0x70) === PC_RELATIVE ? section!.address + at + 8 : 0;
    starts[count] = base + valueAt(view, at + 8, width, encoding!);
    sizes[count++] = view.getUint32(at + 8 + width, true);
  }
  return new RangeIndex(starts.subarray(0, count), sizes);
}

/** Walks a CIE's augmentation, such as `zPLR`, to the operand of `R`. */
function addressEncoding(cie: Uint8Array, is64: boolean): number | null {
  const augmentation = stringAt(cie, 1, 8);
  if (!augmentation.startsWith('z')) return ABSOLUTE;
  let at = augmentation.length + 2;
  // Two alignment factors, the return address register and the length of the operands, each in LEB128.
  for (let field = 0; field < 4; field++) while ((cie[at++] ?? 0) & 0x80);
  for (const letter of augmentation) {
    const encoding = cie[at];
    if (encoding === undefined) return null;
    if (letter === 'R') return (encoding & 0xf0) <= PC_RELATIVE ? encoding : null;
    if (letter === 'L') at += 1;
    if (letter === 'P') at += 1 + widthOf(encoding, is64);
  }
  return ABSOLUTE;
}

/** 0 for the 16-bit and variable-length forms, which no linker writes for addresses. */
function widthOf(encoding: number, is64: boolean): number {
  const format = encoding & 0x0f;
  if (format === ABSOLUTE) return is64 ? 8 : 4;
  if (format === 0x03 || format === 0x0b) return 4;
  return format === 0x04 || format === 0x0c ? 8 : 0;
}

function valueAt(view: DataView, at: number, width: number, encoding: number): Address {
  if (width === 8) return addressAt(view, at);
  return encoding & 0x08 ? view.getInt32(at, true) : view.getUint32(at, true);
}
