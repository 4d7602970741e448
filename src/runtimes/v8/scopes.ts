import { parseLines } from '../../formats/jitdump.ts';
import type { Scope, ScopeRange } from '../../model/instruction.ts';
import type { Identity } from '../../model/profile.ts';
import type { JitUnit } from '../shared/jit-unit.ts';
import { lineRanges, scopeAt } from '../shared/line-ranges.ts';
import { LineOwners, type Place } from './line-owners.ts';
import { functionName, type Position, parseJavaScriptSymbol, scriptPath, v8Identity } from './names.ts';
import type { Script } from './script.ts';
import type { Scripts } from './scripts.ts';

/** V8 adds the size of the ELF header that `perf inject` will write to each line's address. */
const LINE_BIAS = 0x40;
const UNKNOWN_FUNCTION = '(inlined)';

/** With the file that the user wrote as its module. An anonymous function is named after its place there. */
export function mappedIdentity(symbol: string, scripts: Scripts): Identity | null {
  const identity = v8Identity(symbol);
  const { name = '', position } = parseJavaScriptSymbol(symbol) ?? {};
  if (!identity || !position) return identity;
  const script = scripts.withFunctionAt(position);
  const module = script?.originOf(position)?.script ?? identity.module;
  return { ...identity, name: nameIn(script, name, position), module };
}

function nameIn(script: Script | null, name: string, position: Position): string {
  return functionName(name, (!name && !isTopLevel(position) && script?.originOf(position)) || position);
}

/** The source lines of optimized code. For Sparkplug's, V8 writes offsets into the bytecode, which would mislead. */
export function scopesOf(unit: JitUnit, scripts: Scripts): ScopeRange[] {
  const own = parseJavaScriptSymbol(unit.symbol)?.position;
  const { name, optimized } = unit.identity();
  if (!own || !unit.lines || !optimized) return [];
  const places = new Map<string, Place>();
  const entries = parseLines(unit.lines, unit.size + LINE_BIAS).map((entry) => {
    const { line, column, file, offset } = entry;
    const key = `${line}:${column} ${file.toString('latin1')}`;
    if (!places.has(key)) places.set(key, { line, column, names: scripts.namesLike(file) });
    return { ...entry, offset: offset - LINE_BIAS, place: places.get(key)! };
  });
  const named = [...places.values()].filter(({ names }) => names.includes(own.script));
  // Any text has a top level, so for that it is the places that must fit.
  const mostlyFits = (script: Script): boolean =>
    2 * named.filter((place) => script.hasTokenAt(place)).length > named.length;
  const ownScript = scripts.find(own.script, (script) =>
    isTopLevel(own) ? mostlyFits(script) : script.hasFunctionAt(own),
  );
  // Lines that belong to other text than the file's would point the reader at the wrong code.
  if (!ownScript && scripts.isReadable(own.script)) return [];

  const owners = new LineOwners(scripts, own, ownScript, [...places.values()]);
  const caller = scopeAt(name, ownScript?.originOf(own)?.script ?? (scriptPath(own.script) || null), null);
  const scopesAt = (place: Place): Scope[] => {
    const owner = owners.of(place);
    if (!owner) return [scopeAt(UNKNOWN_FUNCTION, null, null), caller];
    const { position, script, inlined } = owner;
    const origin = script
      ? script.originOf(position)
      : { ...position, script: scriptPath(position.script), text: null };
    if (!origin) return [];
    const isOwn = !inlined && position.script === own.script;
    const method = isOwn ? name : inlined ? nameIn(script, inlined.name, inlined.position) : UNKNOWN_FUNCTION;
    const scope = scopeAt(method, origin.script || null, origin.line, origin.text);
    return isOwn ? [scope] : [scope, caller];
  };
  const scopes = new Map([...places.values()].map((place) => [place, scopesAt(place)]));
  return lineRanges(entries, unit.size, ({ place }) => scopes.get(place)!);
}

function isTopLevel({ line, column }: Position): boolean {
  return line === 1 && column === 1;
}
