import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { heatStyle } from '../../view/heat.ts';
import { formatCount, formatPercent, formatScaled, plural } from '../../view/numbers.ts';
import type { PageFunction, PageProfile } from '../../view/page/types.ts';
import { listKeys, useKeys, within } from '../keys.ts';
import { matcherOf, SearchBox } from '../parts/search.tsx';
import { Bar, classes } from '../parts/text.tsx';
import { useViewport, VirtualList } from '../parts/virtual-list.tsx';
import { hrefOf, navigate, type Route } from '../route.ts';

interface Column {
  title: string;
  /** Its CSS class. A `figure` sorts largest first. */
  kind: 'figure' | 'origin' | 'name' | 'module';
  key(func: PageFunction): number | string | null | undefined;
  text?(func: PageFunction): string;
}

const ROW_HEIGHT = 26;

/** The columns that some function fills. */
function columnsOf({ events, scale, allFunctions }: PageProfile): Column[] {
  const share = (title: string, key: (func: PageFunction) => number | null | undefined): Column => ({
    title,
    kind: 'figure',
    key,
    text: (func) => formatPercent(key(func) || null, 2),
  });
  const columns: Column[] = [
    ...events.map((name, event) => share(events.length > 1 ? name : 'self', (func) => func.percents[event])),
    share('total', (func) => func.inclusive),
    {
      title: `${scale?.unit}/op`,
      kind: 'figure',
      key: (func) => scale && func.nsPerOp,
      text: (func) => formatScaled(func.nsPerOp || null, scale!),
    },
    { title: 'function', kind: 'name', key: (func) => func.name },
    { title: 'source', kind: 'origin', key: (func) => [func.origin, func.compilation].filter(Boolean).join(' · ') },
    { title: 'module', kind: 'module', key: (func) => func.module },
    { title: 'bytes', kind: 'figure', key: (func) => func.size, text: ({ size }) => (size ? formatCount(size) : '') },
  ];
  return columns.filter(({ key }) => allFunctions.some(key));
}

export function Functions({ profile, route }: { profile: PageProfile; route: Route }): VNode {
  const { allFunctions, listed } = profile;
  const columns = useMemo(() => columnsOf(profile), [profile]);
  const [query, setQuery] = useState('');
  const [order, setOrder] = useState({ column: columns[0]?.kind === 'figure' ? 0 : -1, falling: true });
  const shown = useMemo(() => {
    const matches = matcherOf(query);
    const keys = allFunctions.map((func) => columns[order.column]?.key(func) ?? 0);
    const sortable = keys.map((key) => (columns[order.column]?.kind === 'figure' ? key : `${key || ''}`.toLowerCase()));
    const rising = (a: number, b: number): number =>
      Number(sortable[a]! > sortable[b]!) - Number(sortable[a]! < sortable[b]!);
    return listed
      .filter((fn) => matches(allFunctions[fn]!))
      .sort((a, b) => (order.falling ? rising(b, a) : rising(a, b)));
  }, [profile, query, order]);
  const [cursor, setCursor] = useState(() => Math.max(0, shown.indexOf(route.fn ?? -1)));
  const viewport = useViewport(shown.length, ROW_HEIGHT, cursor, `${cursor} ${order.column} ${order.falling} ${query}`);
  const routeTo = (fn: number): Route => ({ view: 'code', case: route.case, fn });
  useKeys({
    ...listKeys((by) => setCursor(within(shown.length, cursor + by))),
    Enter: () => shown[cursor] !== undefined && navigate(routeTo(shown[cursor])),
  });

  const search = (text: string): void => {
    setQuery(text);
    setCursor(0);
  };
  const sortBy = (column: number): void => {
    setOrder({ column, falling: column === order.column ? !order.falling : columns[column]!.kind === 'figure' });
    setCursor(0);
  };
  const sum = shown.reduce((total, fn) => total + (allFunctions[fn]!.percents[0] ?? 0), 0);
  const hottest = allFunctions[0]?.percents[0];
  return (
    <div class="pane functions">
      <div class="toolbar">
        <SearchBox query={query} onChange={search} />
        <output class="s-dim">
          {plural(shown.length, 'function')}
          {sum > 0 && ` · ${formatPercent(sum)} of the samples`}
        </output>
      </div>
      <div class="record head">
        {!!hottest && <span class="bar" />}
        {columns.map(({ title, kind }, column) => (
          <button key={column} type="button" class={`${kind} clip`} title={title} onClick={() => sortBy(column)}>
            {title}
            {column === order.column && (order.falling ? ' ▾' : ' ▴')}
          </button>
        ))}
      </div>
      <VirtualList viewport={viewport} label="Functions">
        {({ first, end }) =>
          shown.slice(first, end).map((fn, at) => {
            const func = allFunctions[fn]!;
            const percent = func.percents[0] ?? 0;
            return (
              <a
                key={fn}
                class={classes('record', first + at === cursor && 'current')}
                href={hrefOf(routeTo(fn))}
                title={func.name}
                tabIndex={-1}
              >
                {!!hottest && <Bar fraction={percent / hottest} style={heatStyle(percent)} />}
                {columns.map(({ kind, key, text }, column) => (
                  <span key={column} class={`${kind} clip`}>
                    {(text ?? key)(func)}
                  </span>
                ))}
              </a>
            );
          })
        }
      </VirtualList>
    </div>
  );
}
