import type { VNode } from 'preact';
import type { ComparisonPage, PagePair } from '../../view/page/comparison-types.ts';
import { joined, styled } from '../../view/segments.ts';
import { BARS, type Table } from '../../view/table.ts';
import { Preview } from '../code/preview.tsx';
import { Findings } from '../parts/findings.tsx';
import { axisFor, endsOf, Mark, Ticks, TimeTicks, Track } from '../parts/plot.tsx';
import { DataTable } from '../parts/table.tsx';
import { Card, Failures, LineText, Notes } from '../parts/text.tsx';
import { hrefOf, type Route } from '../route.ts';
import { factsOf } from './diff.tsx';
import { diffPainter } from './painter.tsx';

const MOST_PREVIEWS = 3;

function withPlotColumn({ title, columns, rows }: Table): Table {
  return { title, columns: [...columns, BARS], rows: rows.map((row) => ({ ...row, cells: [...row.cells, []] })) };
}

export function Summary({ page, route }: { page: ComparisonPage; route: Route }): VNode {
  const pair = page.pairs[route.case];
  return (
    <div class="summary">
      {page.pairs.length > 1 && <Verdicts page={page} current={route.case} />}
      <Failures failures={page.failures} />
      {pair && <PairSummary page={page} pair={pair} route={route} />}
    </div>
  );
}

/** Each case's ratio and interval, against the band that counts as the same. */
function Verdicts({
  page: { cases, pairs, marginPercent },
  current,
}: {
  page: ComparisonPage;
  current: number;
}): VNode {
  const ends = pairs.flatMap(({ ratio }) => (ratio ? endsOf(ratio) : []));
  const [least, most] = [1 - marginPercent / 100, 1 + marginPercent / 100];
  const axis = axisFor([least, most, ...ends]);
  const plot = {
    axis: <Ticks axis={axis} label={(ratio) => `${ratio}×`} />,
    of: (index: number) => (
      <Track axis={axis} estimate={pairs[index]!.ratio} tone={pairs[index]!.outcome}>
        <Mark axis={axis} kind="margin" from={least} to={most} />
        <Mark axis={axis} kind="zero" from={1} />
      </Track>
    ),
  };
  const aside = ends.length > 0 && (
    <span class="s-dim">new time over base time; ± {marginPercent}% counts as the same</span>
  );
  return (
    <Card title={pairs.length > 1 ? 'Cases' : 'Verdict'} aside={aside}>
      <DataTable
        table={ends.length > 0 ? withPlotColumn(cases) : cases}
        plot={ends.length > 0 ? plot : undefined}
        current={pairs.length > 1 ? current : undefined}
        hrefOf={(_, index) => hrefOf({ view: 'summary', case: index })}
      />
    </Card>
  );
}

function SidesCard({ pair: { sides, times } }: { pair: PagePair }): VNode {
  const ends = times.flatMap(({ median, processes }) => (median ? [...endsOf(median), ...processes] : []));
  const axis = ends.length > 0 && axisFor(ends);
  const plot = axis && {
    axis: <TimeTicks axis={axis} />,
    of: (index: number) => (
      <Track axis={axis} estimate={times[index]!.median} tone="side">
        {times[index]!.processes.map((time, process) => (
          <Mark key={process} axis={axis} kind="process" from={time} />
        ))}
      </Track>
    ),
  };
  return (
    <Card title="Sides" aside={plot && <span class="s-dim">a ring is one process; the dot is the median</span>}>
      <DataTable table={plot ? withPlotColumn(sides) : sides} plot={plot || undefined} hrefOf={() => undefined} />
    </Card>
  );
}

function PairSummary({ page, pair, route }: { page: ComparisonPage; pair: PagePair; route: Route }): VNode {
  return (
    <>
      <header class="hero">
        <h1>{pair.title}</h1>
        <span class="s-dim">{pair.platform}</span>
        <p class="verdict">
          <LineText line={pair.verdict} />
        </p>
      </header>
      {page.pairs.length === 1 && pair.ratio && <Verdicts page={page} current={0} />}
      <Findings findings={pair.findings} route={route} />
      <SidesCard pair={pair} />
      {pair.functions.rows.length > 0 && (
        <Card title="Functions">
          <DataTable
            table={pair.functions}
            hrefOf={({ function: fn }) => hrefOf({ view: 'code', case: route.case, fn })}
          />
        </Card>
      )}
      <Notes notes={pair.notes} />
      {pair.featured.slice(0, MOST_PREVIEWS).map((fn) => {
        const change = pair.changes[fn]!;
        const [place, diff] = [{ case: route.case, fn }, change.diff!];
        return (
          <Preview
            key={fn}
            title={<LineText line={joined([styled('strong', change.name), factsOf(change)])} />}
            place={place}
            rows={diff.rows}
            span={{ first: 0, last: diff.rows.length - 1 }}
            painterOf={(layout) => diffPainter({ page, pair, place, diff }, layout)}
          />
        );
      })}
    </>
  );
}
