import type { Decoder, Reference } from '../isa/index.ts';
import { type Address, addressAt, type Time, viewOf } from '../model/address.ts';
import type { CodeBody, CodeUnit } from '../model/code.ts';
import type { ProcessImage } from './process-image.ts';

const STUB_BYTES = 32;
const MAX_STUB_HOPS = 4;

type Destination = Pick<Reference, 'kind' | 'address'>;

/** From the unit's own bytes where they reach that far, or else from its file or its process. */
export function readConstant(
  { address, bytes }: Reference,
  unit: CodeUnit,
  body: CodeBody,
  image: ProcessImage,
): Uint8Array | null {
  const offset = address - unit.address;
  if (offset >= 0 && offset + bytes <= body.bytes.length) return body.bytes.subarray(offset, offset + bytes);
  const before = offset + (body.preceding?.length ?? 0);
  if (before >= 0 && offset + bytes <= 0) return body.preceding!.subarray(before, before + bytes);
  return (unit.space ?? image.memory)?.read(address, bytes) ?? null;
}

/** The function that a call or jump in `unit` ends up in, past any cells and stubs. */
export function nameOfTarget(
  destination: Destination,
  unit: CodeUnit,
  image: ProcessImage,
  time: Time,
  decoder: Decoder,
): string | null {
  if (unit.space) {
    const { kind, address } = destination;
    return kind === 'cell' ? unit.space.nameOfCell(address) : unit.space.nameAt(address);
  }

  const follow = ({ kind, address }: Destination, hops: number): string | null => {
    const code = kind === 'cell' ? readPointer(image, address) : address;
    if (code === null) return null;
    const target = image.locate(code, time)?.unit;
    const identity = target && target.size !== null ? target.identity() : null;
    if (identity && identity.source !== 'stubs') return identity.name;
    for (const source of image.sources) {
      const name = source.nameOfStub?.(code);
      if (name) return name;
    }
    const stub = hops < MAX_STUB_HOPS ? image.memory?.read(code, STUB_BYTES) : null;
    const next = stub && decoder.stubTarget(stub, code);
    return (next && follow(next, hops + 1)) ?? identity?.name ?? null;
  };
  return follow(destination, 0);
}

function readPointer(image: ProcessImage, address: Address): Address | null {
  const bytes = image.memory?.read(address, 8);
  return bytes ? addressAt(viewOf(bytes), 0) : null;
}
