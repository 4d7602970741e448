import { pathToFileURL } from 'node:url';
import { AnyMap, originalPositionFor, sourceContentFor, type TraceMap } from '@jridgewell/trace-mapping';
import { shownLine } from '../../model/source-line.ts';
import { countUpTo } from '../shared/sorted.ts';
import { type Extent, functionExtents, innermostAround } from './function-extents.ts';
import { type Position, scriptPath } from './names.ts';

/** A place in the file that the user wrote. */
export interface Origin extends Position {
  /** Only where a source map holds it; otherwise it is read from the file. */
  text: string | null;
}

/** Finding the functions of a longer script would hold up the recording. */
const MAX_SCANNED_LENGTH = 2 * 2 ** 20;
const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/g;
const MAP_COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)/;
const DATA_URL = /^data:[^,]*;base64,/;
/** What V8 points at when it gives a function's position. */
const FUNCTION_START = /\(|(async|class|static)\b|[\p{ID_Continue}$]+\s*=>/uy;

/** Two characters with no such place between them: inside a word, or before a space that ends no statement. */
const BETWEEN_TOKENS = /^([\w$]{2}|[^;] |\s\s)$/;

export interface SourceFunction {
  name: string;
  position: Position;
  lastLine: number;
}

/** The text of a script as V8 ran it, with its source map. */
export class Script {
  readonly #path: string;
  readonly #text: string;
  readonly #lineStarts: number[];
  readonly #map: TraceMap | null;
  readonly #originalLines = new Map<string, string[] | undefined>();
  #extents: Extent[] | undefined;

  /** `map` stands in for a source map that the text does not name. */
  constructor(path: string, text: string, read: (path: string) => string | null, map?: string) {
    this.#path = path;
    this.#text = text;
    this.#lineStarts = [0, ...Array.from(text.matchAll(LINE_BREAK), (match) => match.index + match[0].length)];
    this.#map = this.#openMap(read, map);
  }

  /** False where V8 ran other text than this, as it does under a loader that compiles files in memory. */
  hasFunctionAt(position: Position): boolean {
    const offset = this.#offsetOf(position);
    FUNCTION_START.lastIndex = offset ?? 0;
    return offset === 0 || (offset !== null && FUNCTION_START.test(this.#text));
  }

  /** V8 places an operation at the start of a token, or at the end of a statement. */
  hasTokenAt(place: Pick<Position, 'line' | 'column'>): boolean {
    const offset = this.#offsetOf(place);
    return offset !== null && !BETWEEN_TOKENS.test(this.#text.slice(Math.max(offset - 1, 0), offset + 1).padStart(2));
  }

  /** The innermost function around a position. Null at the top level, and where the script is too long to say. */
  functionAround(position: Position): SourceFunction | null {
    const scannable = this.#text.length <= MAX_SCANNED_LENGTH;
    this.#extents ??= scannable ? functionExtents(this.#text, /\.[cm]?tsx?$/.test(this.#path)) : [];
    const extent = innermostAround(this.#extents, this.#offsetOf(position) ?? -1);
    if (!extent) return null;
    const line = this.#lineOf(extent.start);
    const column = extent.start - this.#lineStarts[line - 1]! + 1;
    return {
      name: extent.name,
      position: { script: position.script, line, column },
      lastLine: this.#lineOf(extent.end),
    };
  }

  /** Null for code that a compiler added. */
  originOf(position: Position): Origin | null {
    if (!this.#map) return { ...position, script: this.#path, text: null };
    const { source, line, column } = originalPositionFor(this.#map, {
      line: position.line,
      column: position.column - 1,
    });
    if (source === null) return null;
    if (!this.#originalLines.has(source))
      this.#originalLines.set(source, sourceContentFor(this.#map, source)?.split('\n'));
    const text = shownLine(this.#originalLines.get(source), line);
    return { script: scriptPath(source), line, column: column + 1, text };
  }

  #lineOf(offset: number): number {
    return countUpTo(this.#lineStarts, offset, (start) => start);
  }

  #offsetOf({ line, column }: Pick<Position, 'line' | 'column'>): number | null {
    const start = this.#lineStarts[line - 1];
    const next = this.#lineStarts[line] ?? this.#text.length + 1;
    return start !== undefined && column >= 1 && start + column <= next ? start + column - 1 : null;
  }

  #openMap(read: (path: string) => string | null, given: string | undefined): TraceMap | null {
    const comment = this.#text.lastIndexOf(' sourceMappingURL=') - '//#'.length;
    const link = comment >= 0 ? MAP_COMMENT.exec(this.#text.slice(comment))?.[1] : undefined;
    if (!link && !given) return null;
    try {
      const inline =
        given ?? (DATA_URL.test(link!) ? Buffer.from(link!.replace(DATA_URL, ''), 'base64').toString() : null);
      const url = new URL(inline ? '' : link!, pathToFileURL(this.#path)).href;
      const json = inline ?? (url.startsWith('file:') ? read(scriptPath(url)) : null);
      const map = json ? new AnyMap(json, url) : null;
      // Its mappings are decoded on first use, which is when a damaged one fails.
      if (map) originalPositionFor(map, { line: 1, column: 0 });
      return map;
    } catch {
      // Without a usable map, the lines are those of the script itself.
      return null;
    }
  }
}
