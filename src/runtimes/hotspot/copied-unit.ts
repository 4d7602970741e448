import type { CodeUnit } from '../../model/code.ts';
import type { Identity } from '../../model/profile.ts';
import type { Span } from './blobs.ts';
import { attempt, type VmMemory } from './memory.ts';

/** Code of which the VM says nothing but its name. Its bytes are copied at its first sample. */
export function copiedUnit(memory: VmMemory, { start, end }: Span, identity: Identity, keepsFrame: boolean): CodeUnit {
  let bytes: Uint8Array | null = null;
  return {
    address: start,
    size: end - start,
    named: true,
    keepsFramePointer: keepsFrame,
    identity: () => identity,
    retain: () => {
      bytes ??= attempt(() => memory.bytes(start, end - start));
    },
    body: () => bytes && { bytes },
  };
}
