import type { Sides } from '../model/comparison.ts';
import { matchInStages } from './stages.ts';

export interface NamedCase {
  name: string;
  /** Without parameters. */
  method: string;
}

/** `Old.Copy(n: 8)` becomes `Copy(n: 8)`. */
function withoutClass({ name, method }: NamedCase): string {
  return name.replace(method, () => method.split('.').at(-1)!);
}

/** Pairs cases by name, then by name without the class. Two sides of one case each are a pair whatever their names. */
export function matchCases<T extends NamedCase>(cases: Sides<readonly T[]>): Sides<T | null>[] {
  const single = cases.base.length === 1 && cases.new.length === 1;
  const { pairs, unmatched } = matchInStages(cases, [({ name }) => name, withoutClass, () => (single ? '' : null)]);
  const partners = new Map(pairs.map((pair) => [pair.new, pair.base]));
  return [
    ...cases.new.map((next) => ({ base: partners.get(next) ?? null, new: next })),
    ...unmatched.base.map((base) => ({ base, new: null })),
  ];
}
