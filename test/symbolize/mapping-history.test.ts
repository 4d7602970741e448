import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MappingHistory } from '../../src/symbolize/mapping-history.ts';

test('an address belongs to the last mapping made over it, or else to its first', () => {
  const ranges = fc.array(fc.tuple(fc.nat(30), fc.integer({ min: 1, max: 12 })), { maxLength: 10 });
  const property = fc.property(ranges, fc.nat(42), fc.nat(10), (ranges, address, time) => {
    const history = new MappingHistory();
    const mappings = ranges.map(([start, size], index) => {
      const mapping = { start, end: start + size, fileOffset: 0, path: `/lib${index}`, buildId: null, inode: null };
      history.add(mapping, index);
      return mapping;
    });
    const covers = ({ start, end }) => address >= start && address < end;
    const expected = mappings.slice(0, time + 1).findLast(covers) ?? mappings.find(covers);
    expect(history.find(address, time)?.mapping).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
