import { basename } from 'node:path';
import type { ProcessContext } from '../../model/code.ts';
import { shownLine } from '../../model/source-line.ts';

/**
 * `java dir/Max.java` names the program's source file, which a search below the source roots could miss, or confuse
 * with another `Max.java`. The function returned gives its lines, and null for every other file.
 */
export function launchedSource(
  command: string,
  process: ProcessContext,
): (file: string, line: number) => string | null {
  const path = /^\S*javac\.launcher\.\w+ (.+?\.java)( |$)/.exec(command)?.[1];
  const text = path && process.readSource(path.startsWith('/') ? path : `/proc/${process.pid}/cwd/${path}`);
  if (!text) return () => null;
  const folder = /^\s*package\s+([\w.]+)/m.exec(text)?.[1]?.replaceAll('.', '/');
  const known = folder ? `${folder}/${basename(path)}` : basename(path);
  const lines = text.split('\n');
  return (file, line) => (file === known ? shownLine(lines, line) : null);
}
