import type { Address } from '../../model/address.ts';
import { blankIdentity } from '../../model/blank.ts';
import type { CodeUnit, Located } from '../../model/code.ts';
import type { Identity } from '../../model/profile.ts';
import { moduleRole } from './role.ts';

export function nativeIdentity(name: string, symbol: string, module: string): Identity {
  return { ...blankIdentity(symbol), name, source: module, role: moduleRole(module), module };
}

/** Code whose bytes cannot be had. Without a size, it stands for all of a module that has no better answer. */
export function unlistedUnit(identity: Identity, address: Address = 0, size: number | null = null): CodeUnit {
  return { address, size, named: size !== null, keepsFramePointer: true, identity: () => identity, body: () => null };
}

/** Native code stays as it is for as long as its mapping lasts. */
export function locatedAt(unit: CodeUnit, start: Address): Located {
  return { unit, start, from: -Infinity, until: Infinity };
}
