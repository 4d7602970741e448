import { blankIdentity } from '../../model/blank.ts';
import type { Identity } from '../../model/profile.ts';

/** A place in a script. Lines and columns count from 1. */
export interface Position {
  /** A path, a URL or `node:fs`; empty for `eval` and `new Function`. */
  script: string;
  line: number;
  column: number;
}

export interface JavaScriptSymbol {
  mark: string;
  /** Empty for an anonymous function and for a script's top level. */
  name: string;
  position: Position;
}

const TIERS = new Map<string, [tier: string, optimized: boolean]>([
  ['~', ['interpreter', false]],
  ['^', ['Sparkplug', false]],
  ['+', ['Maglev', true]],
  ['*', ['TurboFan', true]],
  ['liftoff', ['wasm Liftoff', false]],
  ['turbofan', ['wasm TurboFan', true]],
]);

/** Builtins that do nothing but run bytecode. */
const INTERPRETER_BUILTIN = /^Interpreter/;

// JS:*'get found /app/my files/a.js:26:12. A quote follows the mark of code that is specialized to one closure.
const JAVASCRIPT = /^(?:JS|LazyCompile|Function|Script|Eval|InterpretedFunction):([~^+*]?)'?(.*):(\d+):(\d+)$/s;
// JS:spin-0-liftoff
const WASM = /^(?:JS|Function):(.*)-(\d+)-(liftoff|turbofan)$/s;
// RegExp:^a+ and, since Node 24, RegExp.> src: '^a+' flags: 'g'
const REGEXP = /^RegExp(?::(.*)|\.\S* src: '(.*)' flags: '(\w*)')$/s;
const GENERATED = /^(Builtin|BytecodeHandler|Stub|Handler|JS):([^:].*)$/s;

/** Null when the symbol is not one of V8's. */
export function v8Identity(symbol: string): Identity | null {
  const blank = blankIdentity(symbol);
  const script = parseJavaScriptSymbol(symbol);
  if (script) {
    const module = scriptPath(script.position.script) || null;
    return { ...blank, ...tierOf(script.mark), name: functionName(script.name, script.position), module };
  }
  const wasm = WASM.exec(symbol);
  if (wasm) return { ...blank, ...tierOf(wasm[3]!), name: wasmName(wasm[1]!, wasm[2]!) };
  const regexp = REGEXP.exec(symbol);
  if (regexp)
    return { ...blank, name: `/${regexp[1] ?? regexp[2]}/${regexp[3] ?? ''}`, source: 'regexp', role: 'user' };
  const [, kind, name] = GENERATED.exec(symbol) ?? [];
  if (name === undefined) return null;
  if (kind === 'BytecodeHandler') return { ...blank, ...tierOf('~'), name: `bytecode ${name}` };
  if (kind !== 'Builtin') return { ...blank, name, source: 'stubs', role: 'runtime' };
  if (INTERPRETER_BUILTIN.test(name)) return { ...blank, ...tierOf('~'), name };
  return { ...blank, name, source: 'builtins', role: 'runtime' };
}

export function parseJavaScriptSymbol(symbol: string): JavaScriptSymbol | null {
  const [, mark, text, line, column] = JAVASCRIPT.exec(symbol) ?? [];
  if (text === undefined) return null;
  // Both a name and a path may hold spaces, so look for where a path or URL begins.
  const pathAt = text.search(/ (\/|[a-z-]{1,20}:\S)/);
  const split = pathAt >= 0 ? pathAt : text.lastIndexOf(' ');
  const position = { script: text.slice(split + 1), line: Number(line), column: Number(column) };
  return { mark: mark!, name: text.slice(0, Math.max(split, 0)), position };
}

/** A function with no name is told apart by its place. */
export function functionName(name: string, { script, line, column }: Position): string {
  if (name) return name;
  const file = scriptPath(script).replace(/^(?!node:).*\//s, '') || 'eval';
  return line === 1 && column === 1 ? `(top level ${file})` : `(anonymous ${file}:${line})`;
}

/** The file behind a `file:` URL, without its query; any other name as it is. */
export function scriptPath(script: string): string {
  if (!script.startsWith('file:///')) return script;
  const path = script.slice('file://'.length).replace(/[?#].*/s, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function wasmName(name: string, index: string): string {
  return name && !name.startsWith('$func') ? name : `wasm-function[${index}]`;
}

function tierOf(mark: string): Pick<Identity, 'source' | 'tier' | 'optimized' | 'role'> {
  const [tier, optimized] = TIERS.get(mark) ?? [null, null];
  return { source: tier ?? 'JIT', tier, optimized, role: 'user' };
}
