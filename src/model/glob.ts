/**
 * Matches whole names against a pattern in which `*` is any text and `?` any one character, ignoring case. All else is
 * literal, since names are full of the brackets, slashes and parentheses that file globs treat as syntax.
 */
export function globMatcher(glob: string): (name: string) => boolean {
  const pattern = glob
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  const expression = new RegExp(`^${pattern}$`, 'is');
  return (name) => expression.test(name);
}
