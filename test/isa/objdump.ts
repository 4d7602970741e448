import { execFileSync } from 'node:child_process';
import { hex } from './code.ts';

function run(program: string, args: string[]) {
  return execFileSync(program, args, { encoding: 'latin1', maxBuffer: 2 ** 29 });
}

/** The rows of objdump, each with its bytes in memory order and its text without the comment. */
export function objdump(program: string, args: string[]) {
  const output = run(program, ['-d', '-w', '-z', ...args]);
  return [...output.matchAll(/^ *([\da-f]+):\t([\da-f ]+)\t(.*)$/gm)].map(([, address, bytes, text]) => ({
    address: Number.parseInt(address, 16),
    bytes: /^\w{8}/.test(bytes) ? hex(bytes).reverse() : hex(bytes),
    text: text.replace(/\s+(# |\/\/|; ).*/, '').trim(),
  }));
}

/** objdump's rows for each function that the file's unwind table gives bounds for. */
export function functionsOf(program: string, file: string) {
  const rows = objdump(program, [file]);
  const indices = new Map(rows.map((row, index) => [row.address, index]));
  const frames = run('readelf', ['-wN', '--debug-dump=frames', file]).matchAll(/pc=(\w+)\.\.(\w+)/g);
  return [...frames].flatMap((frame) => {
    const [first, end] = frame.slice(1).map((digits) => indices.get(Number.parseInt(digits, 16)));
    return first !== undefined && end > first ? [rows.slice(first, end)] : [];
  });
}
