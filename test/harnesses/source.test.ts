import { expect, test } from 'vitest';
import { javaSource, withoutSparePackage } from '../../src/harnesses/jmh/source.ts';
import { withoutFences } from '../../src/harnesses/source.ts';

test('blanks the fences of a file with a byte order mark and CRLF that was read byte for byte', () => {
  const bytes = (text) => Buffer.from(text).toString('latin1');
  expect(withoutFences(bytes('\uFEFF```c#\r\nclass É {}\r\n```\r\n'))).toBe(bytes('\uFEFF\r\nclass É {}\r\n'));
});

test("a Java error does not quote the package that was added to the user's first line", () => {
  const message = (line) => `A.java:1: error: cannot find symbol\n${line}\n${' '.repeat(line.indexOf('Nope'))}^\n`;
  const written = 'class A extends Nope {}';
  expect(withoutSparePackage(message(javaSource('A.java', written).text))).toBe(message(written));
});
