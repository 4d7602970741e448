import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../view/numbers.ts';
import type { PageFinding } from '../../view/page/types.ts';
import { hrefOf, type Route } from '../route.ts';
import { Card } from './text.tsx';

interface FindingsProps {
  findings: readonly PageFinding[];
  route: Route;
}

function hrefOfFinding({ findings, route }: FindingsProps, finding: PageFinding): string | undefined {
  if (finding.function === null) return undefined;
  const [fn, row] = [finding.function, finding.rows[0]];
  return hrefOf({ view: 'code', case: route.case, fn, row, finding: findings.indexOf(finding) });
}

/** The findings that matter, each leading to its rows, and the rest on request. */
export function Findings(props: FindingsProps): VNode | null {
  const [all, setAll] = useState(false);
  if (props.findings.length === 0) return null;
  const shown = props.findings.filter(({ main }, rank) => all || main || rank === 0);
  const rest = props.findings.length - shown.length;
  const more = rest > 0 && (
    <button type="button" onClick={() => setAll(true)}>
      {plural(rest, 'smaller finding')}
    </button>
  );
  return (
    <Card title="Findings" aside={more}>
      {shown.map((finding, index) => (
        <a key={index} class="finding" href={hrefOfFinding(props, finding)}>
          <b class={finding.share.startsWith('-') ? 's-loop' : 's-hot'}>{finding.share}</b>
          <span class="clip">
            <span class="chip kind">{finding.kind}</span> <code>{finding.place}</code>
          </span>
          <p>{finding.message}</p>
        </a>
      ))}
    </Card>
  );
}

/** The findings about one function, above its code. The one in the route is spelled out. */
export function FindingChips({ fn, ...props }: FindingsProps & { fn: number }): VNode | null {
  const own = props.findings.filter((finding) => finding.function === fn);
  const chosen = props.findings[props.route.finding ?? -1];
  if (own.length === 0) return null;
  return (
    <div class="chips">
      {own.map((finding, index) => (
        <a
          key={index}
          class="chip kind"
          aria-current={finding === chosen}
          href={hrefOfFinding(props, finding)}
          title={finding.message}
        >
          {finding.kind} {finding.share}
        </a>
      ))}
      {chosen && <p>{chosen.message}</p>}
    </div>
  );
}
