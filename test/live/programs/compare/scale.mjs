// Calls one small function until V8 has optimised it for good.
const values = Array.from({ length: 2000 }, (_, i) => i & 255);

function scale(items) {
  let sum = 0;
  for (let i = 0; i < items.length; i++) sum = (sum * 31 + items[i]) & 0xffff;
  return sum;
}

// Reflect.apply on a changing array keeps the function out of the loop's own code.
const calls = [[values], [values]];
let total = 0;
for (let round = 0; round < 200_000; round++) total += Reflect.apply(scale, null, calls[round & 1]);
console.log(total);
