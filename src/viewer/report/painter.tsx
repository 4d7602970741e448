import type { ComponentChildren } from 'preact';
import { foldText } from '../../view/folding.ts';
import { digitsFor, heatStyle } from '../../view/heat.ts';
import { formatPercent, formatScaled } from '../../view/numbers.ts';
import type { PageListing, PageProfile } from '../../view/page/types.ts';
import { Arrows, gutterOf } from '../code/arrows.tsx';
import { Instruction, Nesting } from '../code/instruction.tsx';
import { type CodeLines, hottestRow } from '../code/lines.ts';
import type { Painter } from '../code/lines-view.tsx';
import { Bar } from '../parts/text.tsx';
import { hrefOf, type Place } from '../route.ts';

const DEEPEST_STRIPE = 6;

/** Where a row's jump or call leads. */
export function hrefFrom(place: Place, { rows }: PageListing, row: number): string | undefined {
  const { jump, callee } = rows[row]!;
  if (jump !== undefined) return hrefOf({ view: 'code', ...place, row: jump });
  return callee === undefined ? undefined : hrefOf({ view: 'code', case: place.case, fn: callee });
}

export function listingPainter(profile: PageProfile, place: Place, listing: PageListing, layout: CodeLines): Painter {
  const { rows, chains } = listing;
  const { events } = profile;
  const scale = rows.some(({ nsPerOp }) => nsPerOp) ? profile.scale : null;
  const hottest = rows[hottestRow(rows)]!;
  const digits = digitsFor(hottest.shares?.[0] ?? 100);
  const gutter = gutterOf(
    layout,
    (row) => rows[row]!.jump,
    (row) => !!rows[row]!.back,
  );
  const most = (of: (row: (typeof rows)[number]) => number): number =>
    rows.reduce((top, row) => Math.max(top, of(row)), 0);

  const newChains = rowsWithNewChain(listing, layout);
  const source = (row: number): ComponentChildren => {
    const { chain } = rows[row]!;
    if (chain === undefined || !newChains.has(row)) return <span class="source" />;
    const [innermost, ...callers] = chains[chain]!;
    return (
      <span class="source clip">
        <span class="s-dim">{(callers.length === 0 && innermost!.line) || innermost!.place} </span>
        <span class="s-source">{innermost!.text}</span>
        <span class="s-dim">{callers.map(({ place }) => ` ← ${place}`).join('')}</span>
      </span>
    );
  };

  return {
    kind: chains.length > 0 ? 'listing with-source' : 'listing',
    sizes: {
      '--figures': `${events.length + (scale ? 1 : 0)}`,
      '--deepest': `${Math.min(
        DEEPEST_STRIPE,
        most(({ depth = 0 }) => depth),
      )}`,
      '--gutter': `${gutter.width}px`,
      '--label': `${most(({ label }) => label.length) + 2}ch`,
      '--operation': `${listing.codeWidth}ch`,
    },
    head: (
      <>
        {events.map((name) => (
          <span key={name} class="figure clip" title={name}>
            {events.length > 1 ? name : listing.local ? 'local' : 'share'}
          </span>
        ))}
        {scale && <span class="figure">{scale.unit}/op</span>}
        <span class="code title">instruction</span>
        {chains.length > 0 && <span class="source">source</span>}
      </>
    ),
    cells: (row, { family }) => {
      const { shares, heat = 0, nsPerOp, depth, label } = rows[row]!;
      const style = heatStyle(heat);
      return (
        <>
          <span class="wash" style={{ opacity: heat / (hottest.heat ?? 1) }} />
          {events.map((name, event) => (
            <span key={name} class={`figure s-${event === 0 ? style : 'text'}`}>
              {formatPercent(shares?.[event] || null, digits)}
            </span>
          ))}
          {scale && <span class={`figure s-${style}`}>{formatScaled(nsPerOp ?? null, scale)}</span>}
          <Bar fraction={heat / (hottest.heat ?? 1)} style={style} />
          <Nesting depth={depth} />
          <a class="label" href={hrefOf({ view: 'code', ...place, row })} tabIndex={-1}>
            {label}
          </a>
          <Instruction texts={listing} instruction={rows[row]!} href={hrefFrom(place, listing, row)} family={family} />
          {chains.length > 0 && source(row)}
        </>
      );
    },
    caption: (row) => (
      <>
        <Nesting depth={rows[row]!.depth} />
        <span class="aside">{rows[row]!.caption}</span>
      </>
    ),
    fold: (first, last) => {
      const percent = rows.slice(first, last + 1).reduce((sum, { shares }) => sum + (shares?.[0] ?? 0), 0);
      return foldText(last - first + 1, percent);
    },
    arrows: (range, { line }) => <Arrows gutter={gutter} range={range} line={line} />,
  };
}

/** A source line is named where it changes, and again after a fold. */
function rowsWithNewChain({ rows }: PageListing, { lines }: CodeLines): Set<number> {
  const found = new Set<number>();
  let current: number | undefined;
  for (const { kind, row } of lines) {
    if (kind === 'fold') current = undefined;
    if (kind !== 'row' || (rows[row]!.chain ?? current) === current) continue;
    current = rows[row]!.chain;
    found.add(row);
  }
  return found;
}
