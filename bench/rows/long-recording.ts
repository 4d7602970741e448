import { type Figure, freshScratch, hotasm, memory, type Row, withMemory } from '../measure.ts';

/** Keeps many functions and stacks warm, and makes garbage, as a server does. */
const BUSY = `
const data = Array.from({ length: 2000 }, (_, id) => ({ id, name: 'item ' + (id * 7919) % 2000, tags: [id, id + 1] }));
for (;;) {
  const copy = JSON.parse(JSON.stringify(data)).sort((a, b) => a.name.localeCompare(b.name));
  util.inspect(copy.filter(({ name }) => /[13]7$/.test(name)));
  assert.deepStrictEqual(structuredClone(copy), copy);
}`;

export const longRecording: Row = {
  needs: [],
  *measure(): Generator<Figure> {
    const [short, long] = [60, 600].map((seconds) => {
      freshScratch();
      return withMemory(hotasm('record', '--duration', `${seconds}`, '--stop', '--', 'node', '-e', BUSY)).megabytes;
    }) as [number, number];
    yield memory('Recording for 10 minutes', long, 1.5 * short, `1 minute: ${Math.round(short)} MB`);
  },
};
