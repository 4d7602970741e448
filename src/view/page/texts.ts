import type { Scope } from '../../model/instruction.ts';
import { placeOf } from '../names.ts';
import { sourceText } from '../scopes.ts';
import { type Line, type Segment, textOf } from '../segments.ts';
import type { PageScope, Texts } from './types.ts';

/** Gives each distinct value one index. */
class Interned<T> {
  readonly values: T[] = [];
  private readonly indices = new Map<string, number>();

  indexOf(key: string, value: T): number {
    if (!this.indices.has(key)) this.indices.set(key, this.values.push(value) - 1);
    return this.indices.get(key)!;
  }
}

/** Collects the pieces of text that a function's rows repeat, so that the page holds each once. */
export class TextPool {
  private readonly segments = new Interned<Segment>();
  private readonly chains = new Interned<PageScope[]>();

  get texts(): Texts {
    return { segments: this.segments.values, chains: this.chains.values };
  }

  line(line: Line): number[] | undefined {
    if (line.length === 0) return undefined;
    return line.map((segment) => this.segments.indexOf(`${segment.style} ${segment.text}`, segment));
  }

  chain(scopes: readonly Scope[]): number | undefined {
    if (scopes.length === 0) return undefined;
    const chain = scopes.map((scope) => {
      const { method, file, line, text } = scope;
      return { place: placeOf(scope), line, method, file, text: textOf(sourceText(text)) };
    });
    return this.chains.indexOf(
      chain.map(({ method, place, file, text }) => method + place + file + text).join('\n'),
      chain,
    );
  }
}

/** Digits that nobody reads only make the page larger. */
export function rounded(value: number): number {
  return Number(value.toPrecision(5));
}
