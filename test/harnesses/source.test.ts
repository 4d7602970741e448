import { expect, test } from 'vitest';
import { withoutFences } from '../../src/harnesses/source.ts';

test('blanks the fences of a file with a byte order mark and CRLF that was read byte for byte', () => {
  const bytes = (text) => Buffer.from(text).toString('latin1');
  expect(withoutFences(bytes('\uFEFF```c#\r\nclass É {}\r\n```\r\n'))).toBe(bytes('\uFEFF\r\nclass É {}\r\n'));
});
