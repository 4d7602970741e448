// Two ways to add up the large values of an array. The values are random, so the CPU cannot predict the branch.

const values = Int32Array.from({ length: 100_000 }, () => Math.random() * 256);

export function withBranch(): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value >= 128) sum += value;
  }
  return sum;
}

export function withoutBranch(): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    sum += value & ((127 - value) >> 31);
  }
  return sum;
}
