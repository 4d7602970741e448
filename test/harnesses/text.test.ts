import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gcVariables } from '../../src/harnesses/benchmarkdotnet/launch.ts';
import { ROUTINE_OUTPUT, readLine } from '../../src/harnesses/benchmarkdotnet/output.ts';
import { projectFor } from '../../src/harnesses/benchmarkdotnet/snippet.ts';
import { javaSource } from '../../src/harnesses/jmh/source.ts';
import { nameCases } from '../../src/harnesses/listing.ts';
import { OutputTail } from '../../src/harnesses/output-tail.ts';

test.each([
  ['WorkloadActual   3: 400 op, 5000.00 ns, 12.5000 ns/op', { type: 'result', operations: 400, nsPerOp: 12.5 }],
  ['xxWorkloadActual 100: 1 op, 7.00 ns, 7.0000 ns/op', { type: 'result', operations: 1, nsPerOp: 7 }],
  ['OverheadActual   1: 400 op, 800.00 ns, 2.0000 ns/op', { type: 'overhead', nsPerOp: 2 }],
  ['// GC:  2 0 0 9601 400', { type: 'allocated', bytesPerOp: 24 }],
  ['WorkloadResult   3: 400 op, 5000.00 ns, 12.5000 ns/op', null],
  ['WorkloadWarmup   3: 400 op, 5000.00 ns, 12.5000 ns/op', null],
  ['// GC:  0 0 0 ? 400', null],
])('reads %s', (line, message) => {
  expect(readLine(line)).toEqual(message);
});

test('keeps the message and the first of the user frames of a deep stack', () => {
  const lines = ['// Job: Dry', 'System.Exception: why', ...Array(500).fill('   at Mine.F()'), '// AfterAll'];
  const tail = new OutputTail(ROUTINE_OUTPUT).add(lines.join('\n')).toString().split('\n');
  expect(tail).toEqual(['System.Exception: why', ...Array(8).fill('   at Mine.F()')]);
});

test('makes a project of the #: lines of a C# file', () => {
  const project = projectFor(
    '#:package BenchmarkDotNet@0.14.0\r\n#:package A.B\n#:property DefineConstants=X<Y\r\n',
    9,
  );
  expect(project.match(/Include="[\w.]+" Version="[^"]+"/g)).toEqual([
    'Include="benchmarkdotnet" Version="0.14.0"',
    'Include="a.b" Version="*"',
  ]);
  expect(project).toContain('<DefineConstants>X&#60;Y</DefineConstants>');
  expect(project).toContain('>net9.0<');
});

test("turns a job's GC settings into the runtime's hexadecimal variables", () => {
  expect(gcVariables({ Server: true, HeapCount: 12, Force: false })).toEqual({
    DOTNET_gcServer: '1',
    DOTNET_GCHeapCount: 'c',
  });
});

test.each([
  ['package a.b;\npublic final class C { public class D {} }', 'a/b/C.java'],
  [
    '/* package x; public class X */ @A("public class Y {") class H { public class Z {} }\npublic class C {}',
    'benchmark/C.java',
  ],
  ["```java\npackage a;\nclass H { char c = '{'; }\npublic class C {}\n```\n", 'a/C.java'],
  ['package a; class C {}', 'a/saved.java'],
])('finds the place of %j', (text, file) => {
  const source = javaSource('/project/saved.java', text);
  expect(source.file).toBe(file);
  expect(source.text).not.toContain('`');
  expect(source.text.split('\n').findIndex((line) => line.includes('class C'))).toBe(
    text.split('\n').findIndex((line) => line.includes('class C')),
  );
});

const listed = (method, parameters = {}, job = '') => ({ method, parameters, variant: { job }, dropsOutliers: false });

test('names a case with only what sets it apart', () => {
  const cases = [
    listed('a.C.f'),
    listed('b.C.f'),
    listed('a.C.g', { n: '1' }, 'x'),
    listed('a.C.g', { n: '1' }, 'y'),
    listed('a.C.h'),
  ];
  expect(nameCases(cases).map(({ name }) => name)).toEqual([
    'a.C.f',
    'b.C.f',
    'C.g(n: 1, job: x)',
    'C.g(n: 1, job: y)',
    'C.h',
  ]);
});

test('never gives two cases one name', () => {
  const some = fc.constantFrom('a', 'b');
  const one = fc
    .tuple(some, some, some, some)
    .map(([space, method, n, job]) => listed(`${space}.C.${method}`, { n }, job));
  const isUnique = (cases) => new Set(nameCases(cases).map(({ name }) => name)).size === cases.length;
  fc.assert(fc.property(fc.array(one), isUnique), { seed: 1 });
});
