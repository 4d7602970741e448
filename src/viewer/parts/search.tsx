import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { PageFunction } from '../../view/page/types.ts';
import { useKeys } from '../keys.ts';

/** A function matches when its name, source or module holds each word of the query. */
export function matcherOf(query: string): (func: PageFunction) => boolean {
  const words = query.toLowerCase().split(/\s+/);
  return ({ name, origin, module }) => {
    const text = `${name} ${origin} ${module ?? ''}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

export function SearchBox({ query, onChange }: { query: string; onChange(query: string): void }): VNode {
  const input = useRef<HTMLInputElement>(null);
  useKeys({
    '/': () => input.current?.select(),
    Escape: () => {
      onChange('');
      input.current?.blur();
    },
  });
  return (
    <input
      ref={input}
      type="search"
      aria-label="Search functions"
      placeholder="Search functions  /"
      spellcheck={false}
      value={query}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}
