import { expect, test } from 'vitest';
import { TracedProcess } from '../../../src/record/ptrace/traced-process.ts';

test('reports the files of one look before the generated code', () => {
  const calls = [];
  const traced = new TracedProcess(process.pid, 0, (call) => calls.push(call));
  traced.readMappings(0);
  traced.close();
  const mappings = calls.filter(([kind]) => kind === 'mapping').map((call) => call[3]);
  const firstGenerated = mappings.findIndex(({ path }) => path === '//anon');
  expect(firstGenerated).toBeGreaterThan(mappings.findLastIndex(({ inode }) => inode !== null));
});
