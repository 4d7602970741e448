import { type Figure, freshScratch, hotasm, memory, type Row, withMemory } from '../measure.ts';
import { busyServer } from '../programs.ts';

export const longRecording: Row = {
  needs: [],
  *measure(): Generator<Figure> {
    const [short, long] = [60, 600].map((seconds) => {
      freshScratch();
      return withMemory(hotasm('record', '--', ...busyServer(seconds))).megabytes;
    }) as [number, number];
    yield memory('Recording for 10 minutes', long, 1.5 * short, `1 minute: ${Math.round(short)} MB`);
  },
};
