import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { useKeys, within } from './keys.ts';
import { hrefOf, navigate, type Route } from './route.ts';

interface ShellProps {
  route: Route;
  /** The title of each view, by its name in the route. */
  views: Record<string, string>;
  cases: string[];
  children: ComponentChildren;
}

const HELP = [
  ['1 2 3 4', 'Go to a view'],
  [', .', 'Previous or next case'],
  ['[ ]', 'Previous or next function'],
  ['j k ↓ ↑', 'Move down or up'],
  ['g G', 'First or last row'],
  ['n p', 'Next or previous hot row; in a diff, change'],
  ['Enter', 'Follow a jump or call; open a function'],
  ['Backspace', 'Go back'],
  ['u', 'Unfold or fold the cold code'],
  ['/', 'Search'],
  ['Escape', 'Clear the search, the zoom or the selection'],
  ['t', 'Light or dark theme'],
];

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = dark ? 'light' : 'dark';
}

/** The bar above every view, and the keys that work everywhere. */
export function Shell({ route, views, cases, children }: ShellProps): VNode {
  const help = useRef<HTMLDialogElement>(null);
  const showHelp = (): void => help.current?.showModal();
  const showCase = (index: number): void => navigate({ view: route.view, case: within(cases.length, index) });
  const routeTo = (view: string): Route => ({ view, case: route.case, fn: route.fn });
  useKeys({
    ...Object.fromEntries(Object.keys(views).map((view, index) => [index + 1, () => navigate(routeTo(view))])),
    ',': () => showCase(route.case - 1),
    '.': () => showCase(route.case + 1),
    Backspace: () => location.hash && history.back(),
    t: switchTheme,
    '?': showHelp,
  });
  return (
    <>
      <header class="top">
        <span class="brand">
          <b>hot</b>asm
        </span>
        <nav>
          {Object.entries(views).map(([view, title]) => (
            <a key={view} href={hrefOf(routeTo(view))} aria-current={view === route.view ? 'page' : undefined}>
              {title}
            </a>
          ))}
        </nav>
        {cases.length > 1 ? (
          <select
            aria-label="Case"
            value={route.case}
            onChange={(event) => showCase(event.currentTarget.selectedIndex)}
          >
            {cases.map((name, index) => (
              <option key={index} value={index}>
                {name}
              </option>
            ))}
          </select>
        ) : (
          <span class="case clip">{cases[0]}</span>
        )}
        <button type="button" class="icon" aria-label="Light or dark theme" title="Theme (t)" onClick={switchTheme}>
          ◐
        </button>
        <button type="button" class="icon" aria-label="Keys" title="Keys (?)" onClick={showHelp}>
          ?
        </button>
      </header>
      <main key={`${route.case} ${route.view}`}>{children}</main>
      <dialog ref={help}>
        <form method="dialog" class="toolbar">
          <h2>Keys</h2>
          <button type="submit">Close</button>
        </form>
        <dl>
          {HELP.map(([keys, meaning]) => (
            <div key={keys}>
              <dt>
                {keys!.split(' ').map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </dialog>
    </>
  );
}
