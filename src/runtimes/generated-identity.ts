import { blankIdentity } from '../model/blank.ts';
import type { Identity } from '../model/profile.ts';
import { dotnetIdentity } from './dotnet/names.ts';
import { v8Identity } from './v8/names.ts';

/** Reads the symbol of generated code whose runtime is not known. */
export function generatedIdentity(symbol: string): Identity {
  return dotnetIdentity(symbol) ?? v8Identity(symbol) ?? { ...blankIdentity(symbol), source: 'JIT', role: 'user' };
}
