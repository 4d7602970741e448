import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CodeIndex } from '../../src/runtimes/shared/code-index.ts';
import { seededRandom } from '../support/fuzz.ts';

const SECOND = 1e9;
const latestAt = (placements, address, time) =>
  placements.findLast((each) => each.time <= time && address >= each.start && address < each.start + each.size);

test('it finds the latest placement that covers an address, in whatever order they came', () => {
  const placement = fc.record({ start: fc.nat(9000), size: fc.integer({ min: 1, max: 6000 }), step: fc.nat(1000) });
  const placements = fc.uniqueArray(placement, { selector: ({ step }) => step, maxLength: 40 });
  const agrees = (drawn, address, step) => {
    const all = drawn.map((each) => ({ ...each, time: each.step * 10 * SECOND }));
    const index = new CodeIndex();
    for (const each of all) index.add(each.start, each.size, each.time, each);
    const time = (step * 10 + 5) * SECOND;
    const inOrder = all.toSorted((a, b) => a.time - b.time);
    expect(index.find(address, time)?.value).toBe(latestAt(inOrder, address, time));
  };
  fc.assert(fc.property(placements, fc.nat(12_000), fc.nat(1000), agrees), { seed: 1, numRuns: 500 });
});

test('code that is replaced over and over is forgotten, with no change to recent answers', () => {
  const random = seededRandom(1);
  const index = new CodeIndex();
  const all = [];
  for (let step = 0; step < 200_000; step++) {
    const each = { start: 64 * Math.floor(random() * 1000), size: 1 + Math.floor(random() * 900), time: step * 1e7 };
    all.push(each);
    index.add(each.start, each.size, each.time, each);
    index.prune(each.time);
  }
  expect(index.size).toBeLessThan(40_000);
  const time = all.at(-1).time - 5 * SECOND;
  for (let address = 0; address < 64_000; address += 97) {
    expect(index.find(address, time)?.value).toBe(latestAt(all, address, time));
  }
});
