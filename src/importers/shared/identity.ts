import { blankEvent, blankIdentity } from '../../model/blank.ts';
import type { EventAccount, Func, Identity } from '../../model/profile.ts';
import { dotnetIdentity } from '../../runtimes/dotnet/names.ts';
import { isHarnessCode } from '../../runtimes/harness-code.ts';
import { methodName } from '../../runtimes/hotspot/names.ts';
import { readableName } from '../../runtimes/native/demangle.ts';
import { nativeIdentity } from '../../runtimes/native/unit.ts';
import { v8Identity } from '../../runtimes/v8/names.ts';
import { baseName } from './reader.ts';

// jitted-60500-7422.so is a file that `perf inject` made up for one method.
const NO_MODULE = /^(jitted-\d+-\d+\.so|\[unknown\]|)$/;

// com.acme.Max::max([I)I
const JAVA_METHOD = /^([\w$.]+)::([\w$<>]+)(\([\w$/;[]*\)\[*(?:[BCDFIJSVZ]|L[\w$/]+;))$/;

export const UNNAMED = '(unnamed function)';

/** What a symbol and the file that it was found in say about a function. */
export function identityOf(symbol: string, path: string): Identity {
  const generated = dotnetIdentity(symbol) ?? v8Identity(symbol);
  if (generated) return generated;
  const [, holder, method, descriptor] = JAVA_METHOD.exec(symbol) ?? [];
  if (holder)
    return {
      ...blankIdentity(symbol),
      name: methodName({ holder, name: method!, descriptor: descriptor! }),
      role: 'user',
    };
  const module = baseName(path);
  const name = readableName(symbol);
  return NO_MODULE.test(module) ? { ...blankIdentity(symbol), name } : nativeIdentity(name, symbol, module);
}

/** A function of which nothing but its identity is known yet. */
export function blankFunc(identity: Identity, events: number): Func {
  return {
    ...identity,
    role: isHarnessCode(identity) ? 'harness' : identity.role,
    address: null,
    size: null,
    pid: null,
    percents: new Array(events).fill(null),
    samples: null,
    nsPerOp: null,
    partial: false,
    listing: null,
  };
}

/** Hottest first; those of unknown share stay in file order, after the others. */
export function byHeat(a: Func, b: Func): number {
  return (b.percents[0] ?? -1) - (a.percents[0] ?? -1);
}

/** For a column that no header names. */
export function unnamedEvent(column: number): EventAccount {
  return blankEvent(column === 0 ? 'unknown' : `unknown ${column + 1}`);
}
