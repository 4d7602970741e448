import { expect, onTestFinished } from 'vitest';
import { startRecording } from '../../src/record/recording.ts';
import { testWith, tool } from '../support/toolchains.ts';
import { classPath, JDKS, shareOf } from './hotspot-support.ts';

// Long enough that one pause of the recorder, such as the one in which it first reads the VM, is a small share.
const GENERATIONS = 400;
const isGenerated = ({ name }) => /^Gen\d{4}/.test(name);
const owner = ({ name }) => name.slice(0, 7);

async function recordStorm(java, calls) {
  const options = ['-XX:ReservedCodeCacheSize=3m', '-Xmx32m', '-XX:+UseG1GC', '-Xbatch', '-XX:+PrintCompilation'];
  // The recorder gets the processor first, as it does on a machine with a core to spare.
  const command = ['nice', tool(java), ...options, ...classPath(), 'Storm', `${GENERATIONS}`, `${calls}`];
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
  return { result, compilations, profile, generated: profile.functions.filter(isGenerated) };
}

/** A call site still leads to the last class's method, whose check of the receiver runs on the next class's thread. */
function ranItsBody({ listing }) {
  const body = listing?.instructions.findLastIndex(({ marks }) => marks.includes('entry'));
  return !listing || listing.instructions.slice(Math.max(0, body)).some(({ nsPerOp }) => nsPerOp > 0);
}

function expectRightNames({ result, compilations, generated }) {
  const compiled = new Map([...compilations.matchAll(/^ *\d+ +(\d+) .*?(\S+)::/gm)].map(([, id, of]) => [+id, of]));
  const logged = generated.filter(({ compileId }) => compiled.has(compileId));
  expect(logged.length).toBeGreaterThan(generated.length / 2);
  expect(logged.filter((func) => compiled.get(func.compileId) !== owner(func)).map(owner)).toEqual([]);

  // Only measured threads' samples get a time, and each class runs only on the thread that has its name. Any two
  // names differ in some digit, so a sample with another's name shows in one of these groups.
  for (const place of [4, 5, 6]) {
    const ran = [...'0123456789'].flatMap((digit) => {
      const measured = { isMeasured: (thread) => isGenerated(thread) && thread.name[place] === digit, nsPerOp: 1 };
      const { functions } = result.profile({ name: 'group', label: 0, measured });
      const timed = functions.filter((func) => func.nsPerOp > 0 && isGenerated(func));
      expect(timed.filter((func) => func.name[place] !== digit && ranItsBody(func)).map(owner)).toEqual([]);
      return timed;
    });
    expect(ran.length).toBeGreaterThan(generated.length / 2);
  }
}

for (const java of JDKS) {
  const jvmTest = testWith([java, 'javac']);

  jvmTest(`${java} keeps every name right while code is deoptimised, freed and replaced`, async () => {
    const storm = await recordStorm(java, 30_000);
    const { compilations, profile, generated } = storm;
    const reused = generated.filter((a) =>
      generated.some((b) => owner(a) !== owner(b) && a.address < b.address + b.size && b.address < a.address + a.size),
    );
    expect(compilations.match(/ 4 +Gen\d+::applyAsInt.*made not entrant/g).length).toBeGreaterThan(GENERATIONS / 2);
    expect(reused.length).toBeGreaterThan(GENERATIONS / 2);
    expect(shareOf(profile, isGenerated)).toBeGreaterThan(20);
    expect(profile.unresolvedPercent).toBeLessThanOrEqual(1);
    expect(profile.threads).toContainEqual(
      expect.objectContaining({ name: expect.stringMatching(/^GC Thread/), role: 'gc' }),
    );
    expectRightNames(storm);
  });

  jvmTest(`${java} gets no wrong name from a recorder that misses whole generations`, async () => {
    let pauses = 0;
    const pause = () => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30 + ((pauses++ * 17) % 60));
      timer = setTimeout(pause, 20);
    };
    let timer = setTimeout(pause, 20);
    onTestFinished(() => clearTimeout(timer));
    const storm = await recordStorm(java, 14_000);
    expect(storm.profile.unresolvedPercent).toBeGreaterThan(1);
    expectRightNames(storm);
  });
}
