import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { render } from '../../src/reports/markdown.ts';
import { optionsWith, reportOf } from '../support/profiles.ts';
import { copyProfile, hugeProfile, reportNamed } from '../support/samples.ts';

const COMMENT_LIMIT = 65_536;
const markdownOf = (report, options) => render(report, optionsWith(options));

/** The elements that a GitHub-flavoured reader makes, but for the code spans that hold names. */
function elementsOf(markdown: string) {
  return marked.parse(markdown, { gfm: true }).match(/<(?!\/?code>)[^>]*>/g);
}

test('the summary comes first and the listings are collapsed', () => {
  const html = marked.parse(markdownOf(reportOf(copyProfile())));
  const [summary, ...sections] = html.split('<details>');
  expect(summary).toMatch(/<h3>.*Copy\.run\(n: 200\).*50\.00 ns\/op.*<table>.*80\.0%.*scalar-loop/s);
  expect(summary).not.toContain('<pre>');
  expect(sections.find((section) => section.includes('Region 1'))).toMatch(/<pre>.*64\.0% .* mov +byte \[rcx\+rax\]/s);
});

test("a note's commands are in code type", () => {
  const profile = { ...copyProfile(), notes: ['Run `tool <in>` first.'] };
  expect(marked.parse(markdownOf(reportOf(profile)))).toContain('Run <code>tool &#60;in&#62;</code> first.');
});

test("no text of a user's becomes markup, a link or a mention", () => {
  const pieces = [
    ...['```', '\n```\n', '`', '~~~', '|', '\\', '\\|', '</details>', '</code>', '<img src=x>', '<!--', '&lt;b&gt;'],
    ...['[a](b)', '![a](b)', '**', '_', '# ', '\n# ', '\n\n', '- ', '1. ', '> ', '---', '    '],
    ...['https://example.com', 'www.example.com', 'a@example.com', '@name', '#12', '\x1b[2J'],
  ];
  const hostile = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 })
    .map((parts) => `${parts.join('')}x`);
  const expected = elementsOf(markdownOf(reportNamed('plain')));
  fc.assert(
    fc.property(hostile, (name) => {
      const markdown = markdownOf(reportNamed(name));
      expect(elementsOf(markdown)).toEqual(expected);
      expect(markdown.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
      expect(marked.parse(markdown).replace(/<pre>.*?<\/pre>/gs, '')).not.toMatch(/@\w|(?<!&)#\d|&#35;\d/);
    }),
    { seed: 6, numRuns: 150 },
  );
});

test.each([
  [
    'a huge listing with --all',
    () => markdownOf(reportOf(hugeProfile(2000, 5000)), { all: true }),
    /more lines|did not fit/,
  ],
  ['100 cases', () => markdownOf(reportOf(...Array.from({ length: 100 }, () => copyProfile()))), /did not fit/],
  ['names of a megabyte', () => markdownOf(reportNamed('<'.repeat(1e6))), /…/],
])('%s fits a comment, says that it was cut, and closes what it opens', (_, make, notice) => {
  const markdown = make();
  expect(markdown.length).toBeLessThan(COMMENT_LIMIT);
  expect(markdown).toMatch(notice);
  expect(markdown).toMatch(/^### /m);
  const html = marked.parse(markdown);
  expect(html.split('<details>').length).toBe(html.split('</details>').length);
});
