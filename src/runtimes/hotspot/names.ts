import { blankIdentity } from '../../model/blank.ts';
import type { Identity } from '../../model/profile.ts';

/** A method as the VM spells it. Packages may be separated by slashes or dots. */
export interface JavaMethod {
  holder: string;
  name: string;
  /** `([I)I`; null where the source leaves it out. */
  descriptor: string | null;
}

export interface Compilation {
  /** `c1`, `c2` or `jvmci`. */
  compiler: string;
  level: number | null;
  compileId: number | null;
  osrBci: number | null;
}

const PRIMITIVES: Record<string, string> = {
  B: 'byte',
  C: 'char',
  D: 'double',
  F: 'float',
  I: 'int',
  J: 'long',
  S: 'short',
  Z: 'boolean',
};

/** A hidden class ends in its address, which differs from run to run. */
const HIDDEN_SUFFIX = /[+/.]0x[0-9a-f]+$/;

/** `java/util/Map$Entry` gives `Map$Entry`, and `[[I` gives `int[][]`. */
export function className(internal: string): string {
  if (internal.startsWith('[')) return typeNames(internal)[0] ?? internal;
  const name = internal.replace(HIDDEN_SUFFIX, '');
  return name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('.')) + 1);
}

function typeNames(descriptors: string): string[] {
  return Array.from(
    descriptors.matchAll(/(\[{0,255})(?:L([^;[]*);?|([BCDFIJSZ]))/g),
    ([, dimensions, object, primitive]) =>
      (primitive ? PRIMITIVES[primitive] : className(object!)) + '[]'.repeat(dimensions!.length),
  );
}

/** `Max.max(int[])`, or `Max.max` without a descriptor. */
export function methodName({ holder, name, descriptor }: JavaMethod): string {
  if (descriptor === null) return `${className(holder)}.${name}`;
  // JMH's own nine would fill a line, and tell nothing.
  const parameters = name.endsWith('_jmhStub') ? '…' : typeNames(descriptor.split(')', 1)[0]!).join(', ');
  return `${className(holder)}.${name}(${parameters})`;
}

/** `com.acme.Max::max([I)I` */
function methodSymbol({ holder, name, descriptor }: JavaMethod): string {
  return `${holder.replaceAll('/', '.')}::${name}${descriptor ?? ''}`;
}

export function compiledIdentity(method: JavaMethod, { compiler, level, compileId, osrBci }: Compilation): Identity {
  return {
    ...blankIdentity(methodSymbol(method)),
    name: methodName(method),
    source: compiler,
    tier: level === null ? compiler : `${compiler} level ${level}`,
    optimized: compiler !== 'c1',
    role: 'user',
    compileId,
    osr: osrBci !== null,
    osrBci,
  };
}

/** The code that takes a call from Java to a native method or a method-handle intrinsic. */
export function wrapperIdentity(method: JavaMethod, compileId: number | null): Identity {
  return { ...stubIdentity(methodSymbol(method)), name: methodName(method), tier: 'native wrapper', compileId };
}

/** `codelet` is a bytecode (`iaload`) or a description (`method entry point (kind = zerolocals)`). */
export function interpreterIdentity(codelet: string): Identity {
  return {
    ...blankIdentity(codelet),
    name: `interpreter: ${codelet}`,
    source: 'interpreter',
    tier: 'interpreter',
    optimized: false,
    role: 'user',
  };
}

export function stubIdentity(name: string): Identity {
  return { ...blankIdentity(name), source: 'stubs', role: 'runtime' };
}
