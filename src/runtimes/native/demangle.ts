import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { type Context, createContext, Script } from 'node:vm';
// @ts-expect-error The package's entry point needs a bundler, and its bindings come without types.
import * as bindings from 'gecko-profiler-demangle/index_bg.js';

/** Above this length a name loses its template arguments, and then its parameters. */
const COMFORTABLE_LENGTH = 72;
const MANGLED = /^_?_(Z|R[A-Z])/;
const OPERATOR = /\boperator ?(<=>|<<=?|>>=?|->\*?|[<>]=?|\(\))|->/g;

/** Each reference to an earlier part can double a name, so 300 bytes can stand for gigabytes. */
const BACK_REFERENCE = /[STB][0-9A-Za-z]{0,3}_/g;
const HARMLESS_REFERENCES = 24;
const PATIENCE_MILLISECONDS = 500;
const MAX_FAILURES = 4;
const MAX_DEMANGLED_LENGTH = 2 ** 16;

let compiled: WebAssembly.Module | undefined;
let memory: WebAssembly.Memory | null = null;
let timed: { script: Script; context: Context } | undefined;
let failures = 0;

/** A C++ or Rust symbol in full; any other is returned as it is. */
function demangle(symbol: string): string {
  if (!MANGLED.test(symbol)) return symbol;
  const risky = (symbol.match(BACK_REFERENCE)?.length ?? 0) > HARMLESS_REFERENCES;
  if (risky && failures >= MAX_FAILURES) return symbol;
  memory ??= startDemangler();
  try {
    const name: string = risky ? demangleInTime(symbol) : bindings.demangle_any(symbol);
    // What it cannot read comes back without its first underscore.
    return name === symbol.slice(1) || name.length > MAX_DEMANGLED_LENGTH ? symbol : name;
  } catch {
    // A demangler that was stopped, or ran out of stack, cannot go on. Growing its memory makes the bindings let go.
    memory.grow(0);
    memory = null;
    failures++;
    return symbol;
  }
}

function demangleInTime(symbol: string): string {
  timed ??= { script: new Script('demangle(symbol)'), context: createContext({ demangle: bindings.demangle_any }) };
  timed.context.symbol = symbol;
  return timed.script.runInContext(timed.context, { timeout: PATIENCE_MILLISECONDS });
}

/** The name to show for a symbol, mangled or not: `std::vector<…>::push_back(int const&)`. */
export function readableName(symbol: string): string {
  let name = withoutReturnType(demangle(symbol).replace(/::h[0-9a-f]{16}\b|\[abi:\w+\]/g, ''), symbol);
  if (name.length > COMFORTABLE_LENGTH) name = collapse(name, '<', '>');
  if (name.length > COMFORTABLE_LENGTH) name = collapse(name, '(', ')');
  return name;
}

function startDemangler(): WebAssembly.Memory {
  const path = createRequire(import.meta.url).resolve('gecko-profiler-demangle/index_bg.wasm');
  compiled ??= new WebAssembly.Module(readFileSync(path));
  const { exports } = new WebAssembly.Instance(compiled, { './index_bg.js': bindings });
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  return exports.memory as WebAssembly.Memory;
}

/** The same length of text, in which every remaining bracket is one of a pair. */
function masked(name: string): string {
  return name.replace(OPERATOR, (text) => '_'.repeat(text.length)).replaceAll('(anonymous namespace)', '_'.repeat(21));
}

/** Only a C++ template function's symbol spells its return type, which ends at the last space outside brackets. */
function withoutReturnType(name: string, symbol: string): string {
  if (!symbol.startsWith('_Z') || !name.includes('>(')) return name;
  const text = masked(name);
  let start = 0;
  for (let at = 0, depth = 0; at < text.length; at++) {
    if (depth === 0 && text.startsWith('operator', at)) break;
    if (depth === 0 && text[at] === '(') return text[at - 1] === '>' ? name.slice(start) : name;
    if ('<({'.includes(text[at]!)) depth++;
    else if ('>)}'.includes(text[at]!)) depth--;
    else if (depth === 0 && text[at] === ' ') start = at + 1;
  }
  return name;
}

/** Replaces what the outermost brackets hold with an ellipsis. Rust's leading `<Type as Trait>` is kept. */
function collapse(name: string, open: string, close: string): string {
  const text = masked(name);
  let result = '';
  let copied = 0;
  for (let at = 1, depth = 0; at < text.length; at++) {
    if (text[at] === open && depth++ === 0 && text[at + 1] !== close) {
      result += `${name.slice(copied, at + 1)}…`;
      copied = text.length;
    } else if (text[at] === close && depth > 0 && --depth === 0 && copied > at) copied = at;
  }
  return result + name.slice(copied);
}
