import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readLine } from '../../src/harnesses/benchmarkdotnet/output.ts';
import { projectFor } from '../../src/harnesses/benchmarkdotnet/snippet.ts';
import { javaSource } from '../../src/harnesses/jmh/source.ts';
import { fuzz, fuzzTimeout } from '../support/fuzz.ts';

test('any source stays inside its folder and its project', { timeout: fuzzTimeout }, async () => {
  const samples = [readFileSync('examples/Max.java'), Buffer.from('#:package A@1\n#:property B=c\nclass D {}')];
  await fuzz(samples, (bytes) => {
    expect(javaSource('A.java', bytes.toString()).file).toMatch(/^([^./]+\/)*[^./]+\.java$/);
    expect(projectFor(bytes.toString('latin1'), 10).match(/<\/Project>/g)).toHaveLength(1);
  });
});

test("BenchmarkDotNet's output gives only finite figures", { timeout: fuzzTimeout }, async () => {
  const samples = ['WorkloadActual   3: 400 op, 5000.00 ns, 12.5000 ns/op', '// GC:  2 0 0 9601 400'];
  await fuzz(samples.map(Buffer.from), (bytes) => {
    const { type: _, ...figures } = readLine(bytes.toString()) ?? {};
    expect(Object.values(figures).every(Number.isFinite)).toBe(true);
  });
});
