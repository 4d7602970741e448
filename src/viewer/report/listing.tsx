import type { VNode } from 'preact';
import { useCallback, useMemo } from 'preact/hooks';
import { heatStyle } from '../../view/heat.ts';
import { fileNameOf } from '../../view/names.ts';
import { formatPercent, formatTime, plural } from '../../view/numbers.ts';
import type { PageFunction, PageListing, PageProfile } from '../../view/page/types.ts';
import { CodeView } from '../code/code-view.tsx';
import { FunctionPane } from '../code/function-pane.tsx';
import { Chain, Instruction } from '../code/instruction.tsx';
import type { CodeLines } from '../code/lines.ts';
import type { SidebarEntry } from '../code/sidebar.tsx';
import { Empty } from '../parts/text.tsx';
import { hrefOf, type Place, type Route } from '../route.ts';
import { hrefFrom, listingPainter } from './painter.tsx';

interface ListingProps {
  profile: PageProfile;
  route: Route;
  replace(route: Route): void;
}

/** The percentage of its listing from which `n` stops at a row. */
const HOT_ROW_PERCENT = 2;
const MOST_JUMPS = 12;

export function listingOf(func: PageFunction | undefined): PageListing | null {
  return typeof func?.listing === 'object' ? func.listing : null;
}

function entriesOf({ allFunctions }: PageProfile): SidebarEntry[] {
  return allFunctions.flatMap((func, fn) => {
    if (!listingOf(func)) return [];
    const { name, origin, compilation, percents } = func;
    const detail = [origin, compilation].filter(Boolean).join(' · ');
    return [{ fn, name, detail, figure: formatPercent(percents[0]), style: heatStyle(percents[0] ?? 0) }];
  });
}

export function Listing(props: ListingProps): VNode {
  const { profile, route } = props;
  const entries = useMemo(() => entriesOf(profile), [profile]);
  const fn = route.fn ?? profile.regions[0]?.function ?? entries[0]?.fn ?? 0;
  const func = profile.allFunctions[fn];
  if (!func) return <Empty>The profile has no such function.</Empty>;
  const listing = listingOf(func);
  const facts = [
    func.percents[0] === null ? '' : `${formatPercent(func.percents[0])} of the samples`,
    func.nsPerOp && profile.scale ? `${formatTime(func.nsPerOp, profile.scale)}/op` : '',
    func.compilation,
    listing ? plural(listing.rows.length, 'instruction') : '',
    func.size ? plural(func.size, 'byte') : '',
    func.module && func.module !== func.origin ? fileNameOf(func.module) : '',
  ];
  return (
    <FunctionPane
      {...{ entries, route, fn }}
      findings={profile.findings}
      name={func.name}
      origin={func.origin}
      facts={<span class="s-dim">{facts.filter(Boolean).join(' · ')}</span>}
    >
      {listing ? (
        <Code key={fn} {...props} listing={listing} fn={fn} />
      ) : func.listing === 'omitted' ? (
        <Empty>This function is too cold for the page to hold its code. Write the page again with --all.</Empty>
      ) : (
        <Empty>The profile does not hold the code of this function.</Empty>
      )}
    </FunctionPane>
  );
}

function Code({ profile, route, replace, listing, fn }: ListingProps & { listing: PageListing; fn: number }): VNode {
  const { rows } = listing;
  const place = { case: route.case, fn };
  const selected = rows[route.row ?? -1] && route.row;
  const finding = profile.findings[route.finding ?? -1];
  const painterOf = useCallback((layout: CodeLines) => listingPainter(profile, place, listing, layout), [listing]);
  const stops = useMemo(() => {
    const least = Math.min(HOT_ROW_PERCENT, rows.reduce((most, { heat = 0 }) => Math.max(most, heat), 0) / 2);
    return [...rows.keys()].filter((row) => (rows[row]!.heat ?? 0) > least);
  }, [rows]);
  return (
    <>
      <CodeView
        {...{ rows, painterOf, selected, stops }}
        select={(row) => replace({ ...route, fn, row })}
        hrefFrom={(row) => hrefFrom(place, listing, row)}
        marked={finding?.function === fn ? finding.rows : undefined}
      />
      {selected !== undefined && <RowDetails place={place} listing={listing} row={selected} />}
    </>
  );
}

/** All that a line has no room for: the whole instruction, the jumps to it, and its inline chain. */
function RowDetails({ place, listing, row }: { place: Place; listing: PageListing; row: number }): VNode {
  const { rows, chains } = listing;
  const { heat, chain } = rows[row]!;
  const sources = [...rows.keys()].filter((from) => rows[from]!.jump === row);
  return (
    <footer class="details">
      <div>
        <Instruction texts={listing} instruction={rows[row]!} href={hrefFrom(place, listing, row)} />
        <p class="s-dim">
          {heat ? `${formatPercent(heat)} of this listing's samples` : 'No samples'}
          {sources.length > 0 && ' · reached from'}
          {sources.slice(0, MOST_JUMPS).map((from) => (
            <a key={from} href={hrefOf({ view: 'code', ...place, row: from })}>
              {rows[from]!.label || `row ${from}`}
            </a>
          ))}
          {sources.length > MOST_JUMPS && ` and ${sources.length - MOST_JUMPS} more`}
        </p>
      </div>
      <Chain scopes={chains[chain ?? -1]} />
    </footer>
  );
}
