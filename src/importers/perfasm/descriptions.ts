// How perfasm names a piece of code, in a region's heading and in the rows of its tables.
import { blankIdentity } from '../../model/blank.ts';
import type { CodeRole, Identity } from '../../model/profile.ts';
import { compiledIdentity, interpreterIdentity, stubIdentity } from '../../runtimes/hotspot/names.ts';
import { moduleRole } from '../../runtimes/native/role.ts';
import { identityOf } from '../shared/identity.ts';

export interface Description {
  /** As the table of sources names it. */
  source: string;
  /** With its version, so that two compilations of a method differ. */
  name: string;
  bytes: number | null;
}

const UNKNOWN = 'unknown';
const GENERATED = 'generated code';

// [0x7fb5e00e5e4e:0x7fb5e00e5edf] in StubRoutines::jlong_disjoint_arraycopy
const RANGE = /^\[0x([0-9a-f]{1,16}):0x([0-9a-f]{1,16})\] in(?: |$)/;
// c2, level 4, com.acme.Max::max, version 565 (423 bytes)
const SIZE = / ?\((\d+) bytes\)$/;
const SOURCE = /^(?:\w+, level \d+|runtime stub|[^ <]*?(?: \(deleted\))?)(?=,? |,?$)/;
// tier 1, Copy.CopyN(int)
const BEFORE_COMMA = /^(?:\w+ ){1,2}\w+(?=, )/;
// vfprintf (libc-2.21.so)
const IN_LIBRARY = /^(.*?) ?\(([^ ()]+)\)$/;

export function hasRange(text: string): boolean {
  return RANGE.test(text);
}

/** `sources` are the names in the table of sources, longest first. Before JMH 1.13 or so there is no source column. */
export function describe(text: string, sources: readonly string[], withSource: boolean): Description {
  const range = RANGE.exec(text);
  const size = SIZE.exec(text);
  const rest = text.slice(range?.[0].length, size?.index);
  const span = range && Number(BigInt(`0x${range[2]}`) - BigInt(`0x${range[1]}`));
  const bytes = size ? Number(size[1]) : span;
  if (range || !withSource) return { ...describeOld(rest), bytes };
  const listed = sources.find((name) => rest.startsWith(name) && /^(?:, (?!level )| |$)/.test(rest.slice(name.length)));
  const source = listed ?? (sources.length === 0 ? BEFORE_COMMA.exec(rest)?.[0] : null) ?? SOURCE.exec(rest)?.[0] ?? '';
  return { source: source || UNKNOWN, name: rest.slice(source.length).replace(/^,? ?/, '') || '<unknown>', bytes };
}

function describeOld(text: string): Omit<Description, 'bytes'> {
  const [, name, library] = IN_LIBRARY.exec(text) ?? [];
  if (library) return { source: sourceNamed(library), name: name || '<unknown>' };
  return /^(?:<(?!stub: )|$)/.test(text) ? { source: UNKNOWN, name: '<unknown>' } : { source: GENERATED, name: text };
}

// <native code in (libjvm.so)>    <generated code>
export function sourceNamed(text: string): string {
  const name = /^<(?:native code in \((.*)\)|(.*))>$/.exec(text);
  const bare = name?.[1] ?? name?.[2] ?? text;
  return bare === '' || bare === '[unknown]' ? UNKNOWN : bare;
}

// c2    C1, level 3    Unknown, level 0    (a native wrapper)
const COMPILER = /^(?:(\w+), level (\d+)|(c[12]|jvmci))$/i;
// com.acme.Max::max, version 2, compile id 561    com.acme.Max::max[Falcon]
const VERSION = /(?:, version \d+)?(?:, compile id (\d+))?$/;
const JAVA_METHOD = /^([\w$./+]+)::([^ (:[]*)(\([^ ]*)?(?:\[(\w+)\])?$/;
// monitorenter 194 monitorenter    <stub: lconst_1 10 lconst_1>
const CODELET = /^(?:<stub: )?(?:(\w+) \d+ \w+|(.*?))>?$/;

export function identityOfDescription({ source, name }: Description): Identity {
  const version = VERSION.exec(name)!;
  const symbol = name.slice(0, version.index);
  const compileId = version[1] ? Number(version[1]) : null;
  const identity = symbol === '<unknown>' ? blankIdentity(symbol) : identityIn(source, symbol);
  return { ...identity, source, compileId };
}

function identityIn(source: string, symbol: string): Identity {
  if (source === 'interpreter' || symbol.startsWith('<stub: ')) {
    const [, bytecode, description] = CODELET.exec(symbol) ?? [];
    return interpreterIdentity(bytecode ?? description ?? symbol);
  }
  if (/^(?:runtime stub|stubs)$/.test(source) || symbol.startsWith('StubRoutines::')) return stubIdentity(symbol);
  const compiler = COMPILER.exec(source);
  const [, holder, name = '', descriptor = null, zing] = JAVA_METHOD.exec(symbol) ?? [];
  if (!holder || !(compiler || source === GENERATED)) return identityOf(symbol, source === UNKNOWN ? '' : source);
  const by = (compiler?.[1] ?? compiler?.[3] ?? zing ?? UNKNOWN).toLowerCase();
  const level = compiler?.[2] ? Number(compiler[2]) : null;
  const identity = compiledIdentity(
    { holder, name, descriptor },
    { compiler: by, level, compileId: null, osrBci: null },
  );
  return by === UNKNOWN ? { ...identity, tier: null, optimized: null } : identity;
}

export function roleOfSource(source: string): CodeRole {
  if (source === UNKNOWN || /^perf-\d+\.map$/.test(source)) return 'unknown';
  if (source === 'harness') return source;
  return /^(?:runtime stub|stubs)$/.test(source) ? 'runtime' : moduleRole(source);
}
