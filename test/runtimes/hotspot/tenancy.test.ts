import { expect, test } from 'vitest';
import { Tenancy } from '../../../src/runtimes/hotspot/tenancy.ts';

const MILLISECOND = 1e6;
const [FIRST, SECOND] = [0x1000, 0x2000];

/** A heap of two blocks. `look` gives the compile id that each holds at that time; a negative one is dead code. */
function watchedHeap() {
  let time = 0;
  let ids = [0, 0];
  let collected = false;
  const idAt = (start) => ids[start === FIRST ? 0 : 1];
  const blockAt = (start) => ({ start, end: start + 0x1000, blob: idAt(start) === 0 ? null : start });
  const heap = {
    state: () => new Uint8Array(ids),
    blockAt,
    blockContaining: blockAt,
    blocks: () => [FIRST, SECOND].map(blockAt),
  };
  const blobs = { key: (blob) => Math.abs(idAt(blob)), isDead: (blob) => idAt(blob) < 0 };
  const tenancy = new Tenancy(heap, blobs, () => time, true);
  return {
    look(milliseconds, ...held) {
      [time, ids] = [milliseconds * MILLISECOND, held];
      tenancy.refresh(true, collected);
      collected = false;
    },
    collect() {
      collected = true;
    },
    answersFrom: (address) => tenancy.current(address).from / MILLISECOND,
  };
}

test('a method in the place of one that could still run answers only from the look that found it', () => {
  const { look, answersFrom } = watchedHeap();
  look(100, 1, 0);
  look(102, 2, 0);
  expect(answersFrom(FIRST)).toBe(102);
});

test('a method in the place of a dead one answers from the look that found that one dead', () => {
  const { look, answersFrom } = watchedHeap();
  look(100, 1, 0);
  look(102, -1, 0);
  look(104, 2, 0);
  expect(answersFrom(FIRST)).toBe(102);
});

test('a method that is freed elsewhere casts no doubt on a new one, but does on its own successor', () => {
  const { look, answersFrom } = watchedHeap();
  look(100, 1, 0);
  look(102, 0, 2);
  expect(answersFrom(SECOND)).toBe(Number.NEGATIVE_INFINITY);
  look(104, 3, 2);
  expect(answersFrom(FIRST)).toBe(102);
});

test('after a silence in a heap that frees code, a new method may have replaced one that was never seen', () => {
  const { look, answersFrom } = watchedHeap();
  look(100, 1, 0);
  look(102, 0, 0);
  look(130, 3, 0);
  expect(answersFrom(FIRST)).toBe(130);
});

test('in a heap that has freed nothing, a silence casts doubt only if it held a collection', () => {
  const { look, collect, answersFrom } = watchedHeap();
  look(100, 0, 0);
  look(130, 1, 0);
  collect();
  look(160, 1, 3);
  expect([answersFrom(FIRST), answersFrom(SECOND)]).toEqual([Number.NEGATIVE_INFINITY, 160]);
});

test.each([1, -1])('after a long gap any freed method casts doubt, since others may have come and gone (%d)', (id) => {
  const { look, answersFrom } = watchedHeap();
  look(98, 1, 0);
  look(100, id, 0);
  look(110, 0, 2);
  expect(answersFrom(SECOND)).toBe(110);
});
