import { scramble } from './scramble.ts';

interface Totals {
  sum: number;
}

function total(rounds: number): Totals {
  let sum = 0;
  for (let i = 0; i < rounds; i++) sum = scramble(sum ^ i);
  return { sum };
}

for (let round = 0; round < 4000; round++) total(30_000);
