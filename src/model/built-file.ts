import { fileURLToPath } from 'node:url';

/** The path of a file that the build puts beside the bundled code, such as `viewer.js` or `assets/…`. */
export function builtFile(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}
