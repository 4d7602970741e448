import { expect, test } from 'vitest';
import { functionExtents, innermostAround } from '../../src/runtimes/v8/function-extents.ts';
import { v8 } from '../../src/runtimes/v8/index.ts';
import { v8Identity } from '../../src/runtimes/v8/names.ts';
import { header, lines, load, sourceOf } from './jitdumps.ts';

test.each([
  ["JS:*'get found /my files/a.js:26:12", 'get found', 'TurboFan'],
  ['JS:+ file:///app/a%20b.mjs?v=2:3:7', '(anonymous a b.mjs:3)', 'Maglev'],
  ['JS:^ node:fs:1:1', '(top level node:fs)', 'Sparkplug'],
  ['JS:$func3-3-liftoff', 'wasm-function[3]', 'wasm Liftoff'],
  ["RegExp.> src: 'a|b' flags: 'g'", '/a|b/g', 'regexp'],
  ['BytecodeHandler:Add.Wide', 'bytecode Add.Wide', 'interpreter'],
  ['Builtin:LoadIC', 'LoadIC', 'builtins'],
])('%s is %s', (symbol, name, source) => {
  expect(v8Identity(symbol)).toMatchObject({ symbol, name, source });
});

test.each([
  ['function f(a = g(1)) { if (a) { HERE } }', 'f'],
  ['const f = async (a) => { for (;;) { HERE } };', 'f'],
  ['const f = a => a + HERE, g = () => 1;', 'f'],
  ['const f = a => b => HERE;', ''],
  ['const f = a => a\nHERE', null],
  ['class A { get size() { HERE } }', 'get size'],
  ['class A { #step(x) { return /[}]/.test("}") && HERE; } }', '#step'],
  ['x = { run: function* () { HERE } }', 'run'],
  ['function f() { list.map((x) => x); return HERE }', 'f'],
  ['function f(): Map<string, number[]> { HERE }', 'f'],
  ['const f = (x: number): number => HERE;', 'f'],
  ['x = a ? f(b) : c; { HERE }', null],
])('in %j the function around HERE is %j', (text, name) => {
  const at = text.indexOf('HERE');
  expect(innermostAround(functionExtents(text, true), at)?.name ?? null).toBe(name);
});

const files = {
  '/p/a.js': 'function outer(x) {\n  return inner(x) + 1;\n}\n',
  '/p/b.js': '\n\n\n\nfunction inner(x) {\n  return x * 2;\n}\n',
};

function chainsOf(mark, entries, readable = files) {
  const dump = Buffer.concat([
    header(),
    load(1, 0x9000, 8, 'JS:^inner /p/b.js:5:15'),
    lines(0x1000, entries),
    load(1, 0x1000, 32, `JS:${mark}outer /p/a.js:1:15`),
  ]);
  const { scopes } = sourceOf(v8, dump, { files: readable, program: '/bin/node' }).find(0x1000, 2).unit.body();
  return scopes.map((range) => [
    range.start,
    ...range.scopes.map(({ method, file, line }) => `${method} ${file}:${line}`),
  ]);
}

// As long as both names, which are too short for any of their bytes to survive.
const freed = Buffer.from('9300ff00001ca7', 'hex');
const entries = [
  [0x40, 2, 10, freed],
  [0x48, 6, 12, freed],
];

test('lines whose file name is freed memory go to the script that fits them', () => {
  expect(chainsOf('*', entries)).toEqual([
    [0, 'outer /p/a.js:2'],
    [8, 'inner /p/b.js:6', 'outer /p/a.js:null'],
  ]);
});

test('inlined lines that bear the wrong file name go to the compiled function that they fit', () => {
  const misnamed = [...entries, [0x50, 40, 3]].map(([offset, line, column]) => [offset, line, column, '/p/a.js']);
  expect(chainsOf('*', misnamed)).toEqual([
    [0, 'outer /p/a.js:2'],
    [8, 'inner /p/b.js:6', 'outer /p/a.js:null'],
    [16, '(inlined) null:null', 'outer /p/a.js:null'],
  ]);
});

test('a script that has changed since it ran gives no lines', () => {
  expect(chainsOf('*', entries, { ...files, '/p/a.js': `// A new first line\n${files['/p/a.js']}` })).toEqual([]);
});

test('Sparkplug code has no lines', () => {
  expect(chainsOf('^', entries)).toEqual([]);
});
