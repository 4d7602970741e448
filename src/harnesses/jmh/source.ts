import { basename } from 'node:path';
import { withoutFences } from '../source.ts';

export interface JavaSource {
  /** Where javac wants it: `org/example/Max.java`. */
  file: string;
  /** Its lines keep their numbers. */
  text: string;
}

/** JMH refuses a benchmark in the default package. */
const SPARE_PACKAGE = 'benchmark';
const SPARE_DECLARATION = `package ${SPARE_PACKAGE}; `;
const COMMENTS_AND_TEXTS = /\/\/[^\n]*|\/\*.*?(?:\*\/|$)|""".*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|'\\?.'/gs;
const TOKEN =
  /[{}]|\bpackage\s+([\p{ID_Continue}$.]+)|\bpublic\s+(?:(?:abstract|final|strictfp)\s+){0,3}class\s+([\p{ID_Continue}$]+)/gu;

/** Lets a pasted benchmark be saved under any name, and without a package. */
export function javaSource(path: string, content: string): JavaSource {
  const text = withoutFences(content);
  let [depth, packageName, className] = [0, '', ''];
  for (const [token, inPackage, named] of text.replace(COMMENTS_AND_TEXTS, ' ').matchAll(TOKEN)) {
    if (token === '{' || token === '}') depth += token === '{' ? 1 : -1;
    if (depth !== 0) continue;
    packageName ||= inPackage ?? '';
    className ||= named ?? '';
  }
  const folders = (packageName || SPARE_PACKAGE).split('.').filter(Boolean);
  return {
    file: [...folders, `${className || basename(path).replace(/\.java$/i, '')}.java`].join('/'),
    text: packageName ? text : SPARE_DECLARATION + text,
  };
}

/** javac's messages, with the first line quoted as the user wrote it and the caret still under its place. */
export function withoutSparePackage(messages: string): string {
  const quoted = new RegExp(`^${SPARE_DECLARATION}(.*\\n) {${SPARE_DECLARATION.length}}`, 'gm');
  return messages.replace(quoted, '$1');
}
