import { type LineEntry, parseLines } from '../../formats/jitdump.ts';
import type { Scope, ScopeRange } from '../../model/instruction.ts';
import type { Identity } from '../../model/profile.ts';
import type { JitUnit } from '../shared/jit-unit.ts';
import { lineRanges, scopeAt } from '../shared/line-ranges.ts';
import { functionName, type Position, parseJavaScriptSymbol, scriptPath, v8Identity } from './names.ts';
import type { Script } from './script.ts';
import type { Scripts } from './scripts.ts';

/** V8 adds the size of the ELF header that `perf inject` will write to each line's address. */
const LINE_BIAS = 0x40;
const UNKNOWN_FUNCTION = '(inlined)';

/** An anonymous function is named after its place in the file that the user wrote. */
export function mappedIdentity(symbol: string, scripts: Scripts): Identity | null {
  const identity = v8Identity(symbol);
  const { name, position } = parseJavaScriptSymbol(symbol) ?? {};
  if (!identity || !position || name) return identity;
  return { ...identity, name: nameIn(scripts.withFunctionAt(position), '', position) };
}

function nameIn(script: Script | null, name: string, position: Position): string {
  const isTopLevel = position.line === 1 && position.column === 1;
  return functionName(name, (!name && !isTopLevel && script?.originOf(position)) || position);
}

/** The source lines of optimized code. For Sparkplug's, V8 writes offsets into the bytecode, which would mislead. */
export function scopesOf(unit: JitUnit, scripts: Scripts): ScopeRange[] {
  const own = parseJavaScriptSymbol(unit.symbol)?.position;
  const { name, optimized } = unit.identity();
  if (!own || !unit.lines || !optimized) return [];
  const entries = parseLines(unit.lines, unit.size + LINE_BIAS);
  const candidates = new Map(entries.map((entry) => [entry, scripts.namesLike(entry.file)]));
  const at = ({ line, column }: LineEntry, script: string): Position => ({ script, line, column });
  const ownEntries = entries.filter((entry) => candidates.get(entry)!.join() === own.script);
  const ownScript = scripts.find(
    own.script,
    (script) => script.hasFunctionAt(own) && ownEntries.every((entry) => script.holds(at(entry, own.script))),
  );
  // Lines that belong to other text than the file's would point the reader at the wrong code.
  if (!ownScript && scripts.isReadable(own.script)) return [];
  const ownFile = ownScript?.originOf(own)?.script ?? (scriptPath(own.script) || null);
  const ownStart = ownScript?.functionAround(own)?.position;

  const scopesAt = (position: Position): { scopes: Scope[]; inlined: boolean } | null => {
    const inOwnScript = position.script === own.script;
    const script = inOwnScript ? ownScript : scripts.find(position.script, (each) => each.holds(position));
    if (script ? !script.holds(position) : scripts.isReadable(position.script)) return null;
    const origin = script
      ? script.originOf(position)
      : { ...position, script: scriptPath(position.script), text: null };
    if (!origin) return null;
    const around = script?.functionAround(position);
    const isOwn = !around || (around.position.line === ownStart?.line && around.position.column === ownStart.column);
    const inlined = !inOwnScript || !isOwn;
    const method = !inlined ? name : around ? nameIn(script, around.name, around.position) : UNKNOWN_FUNCTION;
    const scope = scopeAt(method, origin.script || null, origin.line, origin.text);
    return { scopes: inlined ? [scope, scopeAt(name, ownFile, null)] : [scope], inlined };
  };

  const known = new Map<string, Scope[]>();
  const unbiased = entries.map((entry) => ({
    ...entry,
    offset: entry.offset - LINE_BIAS,
    names: candidates.get(entry)!,
  }));
  return lineRanges(unbiased, unit.size, (entry) => {
    const key = `${entry.line}:${entry.column} ${entry.names}`;
    if (!known.has(key)) {
      const readings = entry.names.flatMap((script) => scopesAt(at(entry, script)) ?? []);
      const reading = readings.length === 1 ? readings[0] : readings.find(({ inlined }) => !inlined);
      known.set(key, reading?.scopes ?? []);
    }
    return known.get(key)!;
  });
}
