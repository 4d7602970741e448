import { useLayoutEffect } from 'preact/hooks';

/** Each name is one or more values of `KeyboardEvent.key`, parted by spaces. */
export type Keys = Record<string, () => void>;

/** The keys that a search box passes on to the list below it. */
const LIST_KEYS = ['ArrowUp', 'ArrowDown', 'Enter', 'Escape'];

function belongsToTarget({ key, target }: KeyboardEvent): boolean {
  if (document.querySelector('dialog[open]') || target instanceof HTMLSelectElement) return true;
  if (target instanceof HTMLInputElement) return !LIST_KEYS.includes(key);
  return key === 'Enter' && target instanceof Element && target.matches('a:focus-visible, button:focus-visible');
}

/** Binds keys for as long as the component is shown. */
export function useKeys(keys: Keys): void {
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      if (event.ctrlKey || event.metaKey || event.altKey || belongsToTarget(event)) return;
      const action = Object.entries(keys).find(([names]) => names.split(' ').includes(event.key))?.[1];
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', listen);
    return () => removeEventListener('keydown', listen);
  });
}

const PAGE_ROWS = 25;

/** The keys that move through a list. `step` gets how far, which is infinite for either end. */
export function listKeys(step: (by: number) => void): Keys {
  return {
    'j ArrowDown': () => step(1),
    'k ArrowUp': () => step(-1),
    PageDown: () => step(PAGE_ROWS),
    PageUp: () => step(-PAGE_ROWS),
    'G End': () => step(Number.POSITIVE_INFINITY),
    'g Home': () => step(Number.NEGATIVE_INFINITY),
  };
}

/** The nearest index into a list of this length. */
export function within(length: number, index: number): number {
  return Math.max(0, Math.min(length - 1, index));
}
