import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { builtFolder, hotasm, repository, scratchFolder, start } from '../support/cli.ts';

const profile = join(repository, 'test/storage/fixtures/1/c.hotasm');

describe.each(['darwin', 'win32'])('where Node says that it runs on %s', (platform) => {
  const pretend = `Object.defineProperty(process, 'platform', { value: '${platform}' });
    process.dlopen = () => { throw new Error('a native module was loaded'); };`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(pretend)}` };

  test.each([
    ['record', '--', 'node'],
    ['run', join(repository, 'examples/sum.ts')],
    ['compare', join(repository, 'examples/sum.ts'), '--new', 'arg:--no-opt'],
  ])('%s explains that it needs Linux', async (...args) => {
    const result = await hotasm(args, { env, cwd: scratchFolder() });
    expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining('needs Linux') });
  });

  test('report, diff and the library work', async () => {
    const library = `const { openReport, render } = await import(${JSON.stringify(join(builtFolder, 'index.js'))});
      console.log(await render(await openReport(process.argv[1])));`;
    const results = await Promise.all([
      hotasm(['report', profile], { env }),
      hotasm(['diff', profile, profile], { env }),
      start(process.execPath, ['--input-type=module', '-e', library, profile], { env }).done,
    ]);
    for (const result of results) expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining('heavy') });
  });
});
