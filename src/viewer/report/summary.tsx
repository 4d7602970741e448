import type { VNode } from 'preact';
import { formatPercent } from '../../view/numbers.ts';
import type { PageProfile, ReportPage } from '../../view/page/types.ts';
import type { Breakdown } from '../../view/summary/breakdowns.ts';
import type { TableRow } from '../../view/table.ts';
import { Preview } from '../code/preview.tsx';
import { Findings } from '../parts/findings.tsx';
import { axisFor, endsOf, Mark, TimeTicks, Track } from '../parts/plot.tsx';
import { DataTable } from '../parts/table.tsx';
import { Card, Empty, Failures, LineText, Notes, percentOf } from '../parts/text.tsx';
import { hrefOf, type Route } from '../route.ts';
import { listingOf } from './listing.tsx';
import { listingPainter } from './painter.tsx';

const MOST_PREVIEWS = 3;

export function Summary({ page, route }: { page: ReportPage; route: Route }): VNode {
  const profile = page.profiles[route.case];
  const several = page.profiles.length > 1;
  const cases = <Cases page={page} current={route.case} />;
  return (
    <div class="summary">
      {several && cases}
      <Failures failures={page.failures} />
      {profile && <Hero profile={profile} />}
      {!several && profile?.timing && cases}
      {profile && <ProfileSummary profile={profile} route={route} />}
    </div>
  );
}

function Cases({ page: { cases, profiles }, current }: { page: ReportPage; current: number }): VNode {
  const axis = axisFor([0, ...profiles.flatMap(({ timing }) => (timing ? endsOf(timing) : []))]);
  const plot = {
    axis: <TimeTicks axis={axis} />,
    of: (index: number) => {
      const { timing } = profiles[index]!;
      return (
        <Track axis={axis} estimate={timing}>
          {timing && <Mark axis={axis} kind="length" from={0} to={timing.value} />}
        </Track>
      );
    },
  };
  return (
    <Card title={profiles.length > 1 ? 'Cases' : 'Time'}>
      <DataTable
        table={cases}
        plot={plot}
        current={profiles.length > 1 ? current : undefined}
        hrefOf={(_, index) => hrefOf({ view: 'summary', case: index })}
      />
    </Card>
  );
}

function Hero({ profile }: { profile: PageProfile }): VNode {
  return (
    <header class="hero">
      <h1>{profile.title}</h1>
      <span class="s-dim">{profile.platform}</span>
      {profile.account.map((line, index) => (
        <p key={index}>
          <LineText line={line} />
        </p>
      ))}
    </header>
  );
}

function ProfileSummary({ profile, route }: { profile: PageProfile; route: Route }): VNode {
  const toCode = ({ function: fn }: TableRow): string | undefined =>
    hrefOf({ view: fn === undefined ? 'functions' : 'code', case: route.case, fn });
  return (
    <>
      <div class="columns">
        <Card title="Functions">
          {profile.functions.rows.length > 0 ? (
            <DataTable table={profile.functions} hrefOf={toCode} />
          ) : (
            <Empty>No samples.</Empty>
          )}
          {profile.breakdowns.map((breakdown) => (
            <Parts key={breakdown.title} {...breakdown} />
          ))}
        </Card>
        <div class="stacked">
          <Findings findings={profile.findings} route={route} />
          <Notes notes={profile.notes} />
        </div>
      </div>
      {profile.regions.slice(0, MOST_PREVIEWS).map(({ heading, function: fn, row, last }, rank) => {
        const [place, listing] = [{ case: route.case, fn }, listingOf(profile.allFunctions[fn])];
        return (
          listing && (
            <Preview
              key={rank}
              title={<LineText line={heading} />}
              place={place}
              rows={listing.rows}
              span={{ first: row, last }}
              painterOf={(layout) => listingPainter(profile, place, listing, layout)}
            />
          )
        );
      })}
      <div class="columns">
        {profile.tables.map((table) => (
          <Card key={table.title} title={table.title}>
            <DataTable table={table} hrefOf={toCode} />
          </Card>
        ))}
      </div>
    </>
  );
}

function Parts({ title, parts }: Breakdown): VNode {
  return (
    <div class="parts">
      <h3>{title}</h3>
      <div class="stack">
        {parts.map(({ name, percent }, rank) => (
          <i key={rank} class={`color-${rank}`} style={{ width: percentOf(percent / 100) }} title={name} />
        ))}
      </div>
      <ul class="legend">
        {parts.map(({ name, percent }, rank) => (
          <li key={rank}>
            <i class={`color-${rank}`} />
            <b>{formatPercent(percent)}</b> {name}
          </li>
        ))}
      </ul>
    </div>
  );
}
