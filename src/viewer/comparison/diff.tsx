import type { VNode } from 'preact';
import { useCallback, useMemo } from 'preact/hooks';
import { SIDES } from '../../model/comparison.ts';
import type { ComparisonPage, PageChange, PageDiff, PagePair } from '../../view/page/comparison-types.ts';
import { joined, type Line, plain, textOf } from '../../view/segments.ts';
import { CodeView } from '../code/code-view.tsx';
import { FunctionPane } from '../code/function-pane.tsx';
import { Chain, Instruction } from '../code/instruction.tsx';
import type { CodeLines } from '../code/lines.ts';
import type { SidebarEntry } from '../code/sidebar.tsx';
import { Empty, LineText } from '../parts/text.tsx';
import type { Route } from '../route.ts';
import { differs, diffPainter, hrefOfRow } from './painter.tsx';

interface DiffProps {
  page: ComparisonPage;
  pair: PagePair;
  route: Route;
  replace(route: Route): void;
}

export function factsOf({ costs, delta, fate }: PageChange): Line {
  return joined([plain(costs), delta, fate]);
}

function entriesOf({ changes }: PagePair): SidebarEntry[] {
  return changes.flatMap((change, fn) => {
    if (!change) return [];
    const { name, origins, delta, fate } = change;
    const detail = textOf(joined([plain(origins), fate]));
    return [{ fn, name, detail, figure: textOf(delta), style: delta[0]?.style ?? 'dim' }];
  });
}

export function Diff(props: DiffProps): VNode {
  const { pair, route } = props;
  const entries = useMemo(() => entriesOf(pair), [pair]);
  const fn = route.fn ?? pair.featured[0] ?? entries[0]?.fn ?? 0;
  const change = pair.changes[fn];
  if (!change) return <Empty>This case has no such function to compare.</Empty>;
  return (
    <FunctionPane
      {...{ entries, route, fn }}
      findings={pair.findings}
      name={change.name}
      origin={change.origins}
      facts={<LineText line={factsOf(change)} />}
    >
      {change.diff ? (
        <Code key={fn} {...props} diff={change.diff} fn={fn} />
      ) : (
        <Empty>This function has no listings that can be compared.</Empty>
      )}
    </FunctionPane>
  );
}

function Code({ page, pair, route, replace, diff, fn }: DiffProps & { diff: PageDiff; fn: number }): VNode {
  const { rows } = diff;
  const place = { case: route.case, fn };
  const selected = rows[route.row ?? -1] && route.row;
  const finding = pair.findings[route.finding ?? -1];
  const painterOf = useCallback((layout: CodeLines) => diffPainter({ page, pair, place, diff }, layout), [diff]);
  const stops = useMemo(
    () => [...rows.keys()].filter((row) => differs(rows[row]!) && !(row > 0 && differs(rows[row - 1]!))),
    [rows],
  );
  return (
    <>
      <CodeView
        {...{ rows, painterOf, selected, stops }}
        select={(row) => replace({ ...route, fn, row })}
        hrefFrom={(row) => hrefOfRow(place, rows[row]!.new?.jump ?? rows[row]!.base?.jump)}
        marked={finding?.function === fn ? finding.rows : undefined}
      />
      {selected !== undefined && (
        <footer class="details">
          {SIDES.map((side) => {
            const cell = rows[selected]![side];
            return (
              <div key={side}>
                {cell && <Instruction texts={diff} instruction={cell} href={hrefOfRow(place, cell.jump)} />}
                <Chain scopes={diff.chains[cell?.chain ?? -1]} />
              </div>
            );
          })}
        </footer>
      )}
    </>
  );
}
