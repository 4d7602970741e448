import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cliPath, hotasm, repository, scratchFolder, start } from '../../support/cli.ts';
import { testWith } from '../../support/toolchains.ts';

const pages = ['README.md', ...readdirSync(join(repository, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);
const TOOLS = ['dotnet', 'java', 'javac', 'gcc', 'perf', 'git'];

/** The lines of a page's code blocks in one language. */
function linesOf(text, language) {
  const blocks = [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))];
  return blocks.flatMap(([, block]) => block.replaceAll('\\\n', ' ').split('\n')).filter(Boolean);
}

describe.each(pages)('%s', (page) => {
  const text = readFileSync(join(repository, page), 'utf8');
  // The install tests run the npm commands.
  const commands = linesOf(text, 'sh')
    .map((line) => line.replace(/^npm .* && npx /, ''))
    .filter((line) => !/^npm /.test(line));

  if (commands.length > 0) {
    testWith(
      TOOLS.filter((name) =>
        new RegExp(name === 'dotnet' ? 'dotnet|\\.cs\\b' : `\\b${name} `).test(commands.join('\n')),
      ),
    )('its sh commands run', async () => {
      const [cwd, bin] = [scratchFolder(), scratchFolder()];
      cpSync(join(repository, 'examples'), join(cwd, 'examples'), { recursive: true });
      symlinkSync(cliPath, join(bin, 'hotasm'));
      const env = { PATH: bin + delimiter + process.env.PATH, BROWSER: 'true' };
      const { code, stderr } = await start('bash', ['-exo', 'pipefail', '-c', commands.join('\n')], { cwd, env }).done;
      expect(code, stderr.slice(-2000)).toBe(0);
    });
  }

  test('its links lead somewhere, and the options of its console commands exist', async () => {
    const links = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, path]) =>
      join(repository, dirname(page), path),
    );
    expect(links.filter((path) => !existsSync(path))).toEqual([]);
    for (const line of linesOf(text, 'console')) {
      const [, command, words = ''] =
        /\bhotasm (record|run|report|diff|compare|doctor)\b(.*?)(?: -- | \| | #|$)/.exec(line) ?? [];
      const options = words.match(/(?<= )--[a-z-]+/g) ?? [];
      const help = options.length > 0 ? (await hotasm([command, '--help'])).stdout : '';
      expect(options.filter((option) => !help.includes(`${option} `))).toEqual([]);
    }
  });
});
