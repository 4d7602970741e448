// The same cases as Cases.cs and Cases.java, each with a known answer.
import { Worker } from 'node:worker_threads';

function light(state: number, steps: number): number {
  for (let i = 0; i < steps; i++) state = Math.imul(state, state) ^ i;
  return state;
}

function heavy(state: number, steps: number): number {
  for (let i = 0; i < steps; i++) state = Math.imul(state, state) ^ i;
  return state;
}

function burnInSetUp(): number {
  let state = 1;
  for (const before = process.cpuUsage(); process.cpuUsage(before).user < 2e6; ) {
    for (let i = 0; i < 1e6; i++) state = Math.imul(state, state) ^ i;
  }
  return state;
}

// V8 does not inline a call that has had several targets.
const parts = [light, heavy];

export function split(seed: number): number {
  for (let part = 0; part < 2; part++) seed = parts[part](seed, 10_000 + part * 20_000);
  return seed;
}
split.setup = burnInSetUp;

const never = new Int32Array(new SharedArrayBuffer(4));

export function sleeps(): void {
  Atomics.wait(never, 0, 0, 2);
}

export function besideThread(): number {
  return light(3, 10_000);
}
besideThread.setup = (): unknown =>
  new Promise((started) => {
    const source = '(function elsewhere() { for (let i = 0, s = 1; ; i = (i + 1) | 0) s = Math.imul(s, s) ^ i; })()';
    new Worker(source, { eval: true }).on('online', started);
  });

export function nano(): number {
  return 1;
}

export function failsByThrowing(): never {
  throw new RangeError('thrown on purpose');
}

export function failsByHanging(): void {
  Atomics.wait(never, 0, 0);
}
