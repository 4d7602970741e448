import { expect } from 'vitest';
import { startRecording } from '../../src/record/recording.ts';
import { testWith, tool } from '../support/toolchains.ts';
import { classPath, JDKS, shareOf } from './hotspot-support.ts';

// Long enough that one pause of the recorder, such as the one in which it first reads the VM, is a small share.
const GENERATIONS = 400;

for (const java of JDKS) {
  testWith([java, 'javac'])(
    `${java} keeps every name right while code is deoptimised, freed and replaced`,
    async () => {
      const options = ['-XX:ReservedCodeCacheSize=3m', '-Xmx32m', '-XX:+UseG1GC', '-Xbatch', '-XX:+PrintCompilation'];
      // The recorder gets the processor first, as it does on a machine with a core to spare.
      const command = ['nice', tool(java), ...options, ...classPath(), 'Storm', `${GENERATIONS}`, '30000'];
      const recording = await startRecording({
        sampling: true,
        target: ({ variables }) => ({ command, env: { ...process.env, ...variables }, output: 'pipe' }),
      });
      let compilations = '';
      recording.stdout.on('data', (chunk) => {
        compilations += chunk;
      });
      recording.stderr.resume();
      recording.keep({ pid: null, start: 0, end: Number.POSITIVE_INFINITY, label: 0 });
      recording.decide(Number.POSITIVE_INFINITY);
      const exit = await recording.exited;
      const result = await recording.finish();
      expect(exit.code).toBe(0);

      const profile = result.profile({ name: 'storm', label: 0 });
      const generated = profile.functions.filter(({ name }) => /^Gen\d{4}\./.test(name));
      const owner = ({ name }) => name.slice(0, 7);
      const reused = generated.filter((a) =>
        generated.some(
          (b) => owner(a) !== owner(b) && a.address < b.address + b.size && b.address < a.address + a.size,
        ),
      );
      expect(compilations.match(/ 4 +Gen\d+::applyAsInt.*made not entrant/g).length).toBeGreaterThan(GENERATIONS / 2);
      expect(reused.length).toBeGreaterThan(GENERATIONS / 2);
      expect(shareOf(profile, (func) => generated.includes(func))).toBeGreaterThan(20);
      expect(profile.unresolvedPercent).toBeLessThanOrEqual(1);
      expect(profile.threads).toContainEqual(
        expect.objectContaining({ name: expect.stringMatching(/^GC Thread/), role: 'gc' }),
      );

      // Only measured threads' samples get a time, and each class runs only on the thread that has its name. Any two
      // names differ in some digit, so a sample with another's name shows in one of these groups.
      for (const place of [4, 5, 6]) {
        for (const digit of new Set(generated.map(({ name }) => name[place]))) {
          const measured = { isMeasured: ({ name }) => /^Gen\d/.test(name) && name[place] === digit, nsPerOp: 1 };
          const { functions } = result.profile({ name: 'group', label: 0, measured });
          const ran = functions.filter((func) => func.nsPerOp > 0 && /^Gen\d{4}\./.test(func.name));
          expect([...new Set(ran.map(({ name }) => name[place]))]).toEqual([digit]);
        }
      }
    },
  );
}
