const KEPT_LINES = 20;
const KEPT_FRAMES = 8;
const KEPT_CHARACTERS = 500;

const FRAME = /^\s+at /;
const HARNESS_CODE =
  /node:|js-driver|hotasm-loop|Hotasm|BenchmarkDotNet\.|org\.openjdk\.jmh\.|_jmhTest|java\.base\/|System\.Reflection\./;
const WRAPPING = /^\s*$|^Node\.js v\d|^Picked up JAVA_TOOL_OPTIONS|TargetInvocationException: |^\s+--- End of /;

/** The end of a program's output, as far as it can explain a failure: without the harness's frames and routine lines. */
export class OutputTail {
  readonly #lines: string[] = [];
  readonly #routine: RegExp | undefined;
  #frames = 0;

  constructor(routine?: RegExp) {
    this.#routine = routine;
  }

  add(text: string): this {
    for (const whole of text.split('\n')) {
      const line = whole.slice(0, KEPT_CHARACTERS);
      const isFrame = FRAME.test(line);
      if (WRAPPING.test(line) || this.#routine?.test(line) || (isFrame && HARNESS_CODE.test(line))) continue;
      // A deep stack must not push out the message above it.
      this.#frames = isFrame ? this.#frames + 1 : 0;
      if (this.#frames > KEPT_FRAMES) continue;
      if (this.#lines.push(line.replace(/^ ---> /, '')) > KEPT_LINES) this.#lines.shift();
    }
    return this;
  }

  toString(): string {
    return this.#lines.join('\n');
  }
}

export function tailOf(output: string): string {
  return new OutputTail().add(output).toString();
}
