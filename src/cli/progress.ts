import { printable } from '../view/printable.ts';

/** One line on stderr that says what is going on. Off a terminal it prints each new stage once instead. */
export class ProgressLine {
  #stage = '';
  #shown = false;

  /** `detail` is the part that keeps changing, such as a count or the time left. */
  show(stage: string, detail = ''): void {
    if (process.stderr.isTTY) {
      const line = printable(detail ? `${stage} · ${detail}` : stage).slice(0, (process.stderr.columns || 80) - 1);
      // The cursor goes back to the line's start, so that what the program prints replaces the line.
      process.stderr.write(`\x1b[K${line}\r`);
      this.#shown = true;
    } else if (stage !== this.#stage) {
      process.stderr.write(`hotasm: ${printable(stage)}\n`);
    }
    this.#stage = stage;
  }

  clear(): void {
    if (this.#shown) process.stderr.write('\x1b[K');
    this.#shown = false;
  }
}
