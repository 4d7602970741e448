import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { builtFile } from '../../model/built-file.ts';
import type { ComparisonPage } from '../../view/page/comparison-types.ts';
import type { ReportPage } from '../../view/page/types.ts';
import { printable } from '../../view/printable.ts';

function hashSource(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}

/**
 * One file with the viewer and its data. The data is compressed and in base 64, so no text in it can end its element,
 * and the policy lets the page run only its own script and load nothing.
 */
export function documentOf(title: string, page: ReportPage | ComparisonPage): string {
  const script = readFileSync(builtFile('viewer.js'), 'utf8');
  const style = readFileSync(builtFile('viewer.css'), 'utf8');
  const json = JSON.stringify(page, (_key, value) => (typeof value === 'string' ? printable(value) : value));
  const policy = `default-src 'none'; script-src ${hashSource(script)}; style-src ${hashSource(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${printable(title).replaceAll('&', '&amp;').replaceAll('<', '&lt;')} · hotasm</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This hotasm report needs JavaScript. It loads nothing from the network.</noscript>
<div id="app"></div>
<script id="data" type="application/gzip">${gzipSync(json).toString('base64')}</script>
<script>${script}</script>
</body>
</html>
`;
}
