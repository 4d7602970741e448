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

/** For `--filter`: a case answers to its name, to its method, and to its method without the class. */
export function caseMatcher(glob: string): (name: string, method?: string) => boolean {
  const matches = globMatcher(glob);
  return (name, method = name.split('(', 1)[0]!) => [name, method, method.split('.').at(-1)!].some(matches);
}
