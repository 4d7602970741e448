import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { compiledC } from '../../support/programs.ts';
import { testWith } from '../../support/toolchains.ts';
import { openFolder, startUnprivileged } from '../../support/unprivileged.ts';
import { profileIn } from '../../support/watch.ts';
import { jmhClasspath, jmhTest, profilesOf, programs, sumOf } from './support.ts';

const LANGUAGES = [
  { file: 'cases.ts', it: testWith(['gcc']), options: [] },
  { file: 'Cases.cs', it: testWith(['gcc', 'dotnet']), options: [] },
  { file: 'Cases.java', it: jmhTest, options: ['--classpath', jmhClasspath] },
];

for (const { file, it, options } of LANGUAGES) {
  it(`gives ${file} the shares of perf, for a user who is not root and whom seccomp denies perf events`, async () => {
    const cwd = openFolder();
    cpSync(join(programs, file), join(cwd, file));
    const args = [file, ...options, '--filter', 'split'];
    // The other user has none of our NuGet settings, so the first run restores the packages for both.
    const env = { NUGET_PACKAGES: openFolder() };
    const [free] = await profilesOf([...args, '--sampler', 'perf'], { cwd, env });
    const wrapper = [compiledC('faults/deny.c'), 'perf'];
    const denied = profileIn(await startUnprivileged(['run', ...args, '-f', 'json'], { wrapper, cwd, env }).done);

    expect(denied.sampler).toBe('ptrace');
    expect(denied.notes.join()).toContain('seccomp');
    expect(denied.functions[0].instructions.length).toBeGreaterThan(5);
    // Five points, or more where the samples are so few that chance alone could give that.
    const variance = [free, denied].reduce((sum, { events }) => sum + (25 * 75) / events[0].samples, 0);
    const room = Math.max(5, 4 * Math.sqrt(variance));
    for (const name of ['light', 'heavy']) {
      expect(sumOf(free, name)).toBeGreaterThan(15);
      expect(Math.abs(sumOf(denied, name) - sumOf(free, name))).toBeLessThan(room);
    }
  });
}
