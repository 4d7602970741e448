import type { Func, Profile } from '../../model/profile.ts';
import { symbolOf } from '../perf/code.ts';

const RULE_WIDTH = 100;

export function rule(title?: string): string {
  return (title ? `....[${title}]` : '').padEnd(RULE_WIDTH, '.');
}

/**
 * Where one event has samples, the others read 0.00% and are not left blank as perfasm leaves them, so that the
 * columns survive a paste that squeezes spaces.
 */
export function columns(percents: readonly (number | null)[], always = false): string {
  const shown = always || percents.some(Boolean);
  return percents
    .map((percent) => (shown && percent !== null ? `${percent.toFixed(2)}%` : '').padStart(8).padEnd(10))
    .join('');
}

export interface Description {
  source: string;
  name: string;
}

/** By function. A version tells the compilations of one method apart. */
export function descriptionsOf({ functions }: Profile): Description[] {
  const versions = new Map<string, number>();
  return functions.map((func) => {
    const [source, symbol] = [sourceOf(func), symbolOf(func)];
    const version = (versions.get(`${source} ${symbol}`) ?? 0) + 1;
    versions.set(`${source} ${symbol}`, version);
    const id = func.compileId === null ? '' : `, compile id ${func.compileId}`;
    return { source, name: id || version > 1 ? `${symbol}, version ${version}${id}` : symbol };
  });
}

function sourceOf({ source, tier }: Func): string {
  return tier && / level \d+$/.test(tier) ? tier.replace(' ', ', ') : (source ?? 'unknown');
}
