// Shows the constant that an instruction loads as the values that it was written as.
import { viewOf } from '../model/address.ts';
import type { Arch, Operation } from '../model/operation.ts';
import { numberText } from './spelling.ts';
import { type Element, elementOf } from './x64/sizes.ts';

/** The fewest digits that read back as the same value. */
function floatText(value: number, bytes: number): string {
  if (Object.is(value, -0)) return '-0.0';
  let shortest = value;
  for (let digits = 9; bytes === 4 && digits > 0; digits--) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) shortest = rounded;
  }
  const text = String(shortest);
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
}

function floatsOf(bytes: Uint8Array, size: number): number[] {
  if ((size !== 4 && size !== 8) || bytes.length % size !== 0) return [];
  const view = viewOf(bytes);
  return Array.from({ length: bytes.length / size }, (_, lane) =>
    size === 4 ? view.getFloat32(4 * lane, true) : view.getFloat64(8 * lane, true),
  );
}

function hexLanes(bytes: Uint8Array, size: number): string[] {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, lane) => {
    const digits = [...bytes.subarray(lane * size, (lane + 1) * size)]
      .reverse()
      .map((byte) => byte.toString(16).padStart(2, '0'));
    return size === 1 ? `0x${digits[0]}` : numberText(BigInt(`0x${digits.join('')}`));
  });
}

/** The length of the shortest unit, a power of two, that the items repeat. */
function periodOf<Item>(items: ArrayLike<Item>): number {
  let period = 1;
  while (period < items.length && Array.from(items).some((item, at) => item !== items[at % period])) period *= 2;
  return items.length % period === 0 ? period : items.length;
}

/** Whether a person might have written this number, which the bits of a mask or a table seldom are. */
function isOrdinary(value: number, size: number): boolean {
  const magnitude = Math.abs(value);
  return (
    Object.is(value, 0) || (magnitude > 1e-12 && magnitude < 1e15 && (size === 8 || floatText(value, 4).length <= 11))
  );
}

/** Compilers move and broadcast integers with floating-point instructions too, so there the bits must decide. */
function guessLanes(bytes: Uint8Array, { bytes: hint, float }: Element): string[] {
  const period = periodOf(bytes);
  if (period === 1) return hexLanes(bytes, 1);
  // A float's exponent is near 127, which as a double's upper half would be an ordinary number too.
  const sizes =
    hint && hint === bytes.length
      ? [hint]
      : period === 4
        ? [4]
        : [8, 4].sort((a, b) => textLength(bytes, a) - textLength(bytes, b));
  for (const size of float ? sizes : []) {
    const floats = floatsOf(bytes, size);
    if (floats.length > 0 && floats.every((value) => isOrdinary(value, size)))
      return floats.map((value) => floatText(value, size));
  }
  if (period <= 8) return hexLanes(bytes, period);
  const holdsSmallNumbers = (size: number): boolean => bytes.every((byte, at) => at % size < size / 2 || byte === 0);
  return hexLanes(bytes, [8, 4, 2].find(holdsSmallNumbers) ?? 1);
}

function textLength(bytes: Uint8Array, size: number): number {
  return Math.max(0, ...floatsOf(bytes, size).map((value) => floatText(value, size).length));
}

function lanesOf(arch: Arch, operation: Operation, bytes: Uint8Array): string[] {
  // An arm64 load does not say what it loads.
  if (arch === 'arm64') return guessLanes(bytes, { bytes: bytes.length <= 8 ? bytes.length : null, float: true });
  const element = elementOf(operation.mnemonic);
  const size = element.bytes ?? (element.float ? bytes.length : null);
  if (size === null || /^v?(p?(mov(?!.x)|broadcast|and|x?or|ternlog)|insert|blend|shuf|unpck)/.test(operation.mnemonic))
    return guessLanes(bytes, { bytes: size, float: element.float || operation.mnemonic.endsWith('ddup') });
  const floats = element.float ? floatsOf(bytes, size) : [];
  return floats.length > 0 ? floats.map((value) => floatText(value, size)) : hexLanes(bytes, size);
}

/** `1.5`, `0x0f ×32`, `[1.0, 2.0, 3.0, 4.0]` or `[0, 1] ×2`. Lanes run from the lowest. */
export function formatConstant(arch: Arch, operation: Operation, bytes: Uint8Array): string {
  const lanes = lanesOf(arch, operation, bytes);
  const period = periodOf(lanes);
  const unit = period === 1 ? (lanes[0] ?? '') : `[${lanes.slice(0, period).join(', ')}]`;
  return lanes.length > period ? `${unit} ×${lanes.length / period}` : unit;
}
