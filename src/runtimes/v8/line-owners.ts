// Which function a line record belongs to. Its file name is only a hint: V8 spoils the first bytes, and Node 24 writes
// the compiled function's own script for all that is inlined into it. So each answer must also fit the script's text.
import type { Position } from './names.ts';
import type { Script, SourceFunction } from './script.ts';
import type { Scripts } from './scripts.ts';

/** A line record's place, and the scripts that its file name may mean. */
export interface Place {
  line: number;
  column: number;
  names: readonly string[];
}

export interface Owner {
  position: Position;
  /** Null where its text cannot be had, as for Node's own modules. */
  script: Script | null;
  /** Null for the compiled function itself, and where there is no text. */
  inlined: SourceFunction | null;
}

const samePlace = (a: Position | undefined, b: Position | undefined): boolean =>
  a?.line === b?.line && a?.column === b?.column;

export class LineOwners {
  readonly #scripts: Scripts;
  readonly #own: Position;
  readonly #ownScript: Script | null;
  readonly #ownStart: Position | undefined;
  /** The places that bear the compiled function's script's name, but lie outside that function. */
  readonly #strays: Place[];

  constructor(scripts: Scripts, own: Position, ownScript: Script | null, places: readonly Place[]) {
    this.#scripts = scripts;
    this.#own = own;
    this.#ownScript = ownScript;
    this.#ownStart = ownScript?.functionAround(own)?.position;
    this.#strays = places.filter((place) => place.names.includes(own.script) && !this.#isOwn(place));
  }

  /** Null where it cannot be told. */
  of(place: Place): Owner | null {
    const { line, column, names } = place;
    const at = (script: string): Position => ({ script, line, column });
    const own = this.#own.script;
    if (names.includes(own) && this.#isOwn(place)) return { position: at(own), script: this.#ownScript, inlined: null };
    if (names.length === 1 && names[0] !== own) {
      const owner = this.#inlinedAt(at(names[0]!), []);
      return (
        owner ?? (this.#scripts.isReadable(names[0]!) ? null : { position: at(names[0]!), script: null, inlined: null })
      );
    }
    const ownersIn = (candidates: readonly string[]): Owner[] =>
      candidates.flatMap((script) => this.#inlinedAt(at(script), this.#strays) ?? []);
    // What is inlined is hot, so it has nearly always been compiled by itself too.
    const isCompiled = ({ inlined }: Owner): boolean => this.#scripts.isCompiled(inlined!.position);
    const named = ownersIn(names);
    let owners = named.filter(isCompiled);
    if (owners.length === 0 && names.includes(own))
      owners = ownersIn(this.#scripts.compiledNear(line)).filter(isCompiled);
    if (owners.length === 0) owners = named;
    return owners.length === 1 ? owners[0]! : null;
  }

  #isOwn(place: Place): boolean {
    const script = this.#ownScript;
    if (!script) return true;
    const position = { ...place, script: this.#own.script };
    return script.hasTokenAt(position) && samePlace(script.functionAround(position)?.position, this.#ownStart);
  }

  /** The function there, provided that those of the `others` that fall into its lines fit its text too. */
  #inlinedAt(position: Position, others: readonly Place[]): Owner | null {
    const script =
      position.script === this.#own.script
        ? this.#ownScript
        : this.#scripts.find(position.script, (each) => each.hasTokenAt(position));
    const inlined = script?.hasTokenAt(position) ? script.functionAround(position) : null;
    if (!script || !inlined) return null;
    const inside = others.filter(({ line }) => line > inlined.position.line && line < inlined.lastLine);
    return inside.every((other) => script.hasTokenAt(other)) ? { position, script, inlined } : null;
  }
}
