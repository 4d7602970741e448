import { useEffect, useRef, useState } from 'preact/hooks';

/** What the page shows. It is kept in the address, so that any state can be linked to: `#view=code&fn=2&row=40`. */
export interface Route {
  view: string;
  case: number;
  fn?: number;
  row?: number;
  /** The finding whose rows are marked. */
  finding?: number;
}

/** A function of one case. */
export interface Place {
  case: number;
  fn: number;
}

/** Browsers refuse history changes that come as fast as a held key. */
const HISTORY_MILLISECONDS = 150;
const FLUSHING_EVENTS = ['keyup', 'click'];

export function hrefOf({ case: index, ...route }: Route): string {
  const fields = Object.entries({ case: index || undefined, ...route }).filter(([, value]) => value !== undefined);
  return `#${fields.map((field) => field.join('=')).join('&')}`;
}

export function navigate(route: Route): void {
  location.hash = hrefOf(route);
}

function currentRoute(): Route {
  const fields = new URLSearchParams(location.hash.slice(1));
  const index = (name: string): number | undefined =>
    /^\d+$/.test(fields.get(name) ?? '') ? Number(fields.get(name)) : undefined;
  return {
    view: fields.get('view') ?? 'summary',
    case: index('case') ?? 0,
    fn: index('fn'),
    row: index('row'),
    finding: index('finding'),
  };
}

/** The route, and a way to change it that adds no step to the history. */
export function useRoute(): [Route, (route: Route) => void] {
  const [route, setRoute] = useState(currentRoute);
  const writes = useRef({ last: Number.NEGATIVE_INFINITY, timer: 0, flush: (): void => {} }).current;
  useEffect(() => {
    const follow = (): void => {
      clearTimeout(writes.timer);
      writes.flush = (): void => {};
      setRoute(currentRoute());
    };
    // A click, or the next key, may leave this step of the history, and Back must return to its last state.
    const flush = (): void => writes.flush();
    follow();
    addEventListener('hashchange', follow);
    for (const type of FLUSHING_EVENTS) addEventListener(type, flush, true);
    return () => {
      removeEventListener('hashchange', follow);
      for (const type of FLUSHING_EVENTS) removeEventListener(type, flush, true);
    };
  }, [writes]);

  const replace = (next: Route): void => {
    const from = location.hash;
    const write = (): void => {
      writes.last = performance.now();
      if (location.hash === from) history.replaceState(null, '', hrefOf(next));
    };
    const wait = writes.last + HISTORY_MILLISECONDS - performance.now();
    setRoute(next);
    clearTimeout(writes.timer);
    writes.flush = write;
    if (wait > 0) writes.timer = window.setTimeout(write, wait);
    else write();
  };
  return [route, replace];
}
