// One function for each finding, and near misses. Each runs for the same CPU time.
const values = Int32Array.from({ length: 4096 }, (_, index) => (index * 7) % 4096);
const kept = new Array(16).fill(null);
const steps = [(x) => x + 1, (x) => x + 2, (x) => x ^ 3, (x) => x - 4, (x) => x | 5];

function gather(array) {
  let sum = 0;
  for (let i = 0; i < array.length; i++) sum = (sum + array[array[i]]) | 0;
  return sum;
}

function divide(array) {
  let x = 1;
  for (let i = 0; i < 4096; i++) x = ((x + 1000003) % array[1]) | 0;
  return x;
}

function compute(array) {
  let x = array[1];
  for (let i = 0; i < 4096; i++) x = Math.imul(x, x) ^ i;
  return x;
}

function allocate() {
  for (let i = 0; i < 4096; i++) kept[i & 15] = { x: i, y: i };
  return 0;
}

function indirect() {
  let x = 0;
  for (let i = 0; i < 4096; i++) x = steps[i & 3](x) & 0xffff;
  return x;
}

for (const kernel of [gather, divide, compute, allocate, indirect]) {
  // A call site that has seen several functions inlines none.
  for (const step of steps) run(step, 0, 0);
  run(kernel, values, 400_000);
}

function run(kernel, input, microseconds) {
  const start = process.cpuUsage();
  do for (let round = 0; round < 100; round++) kernel(input);
  while (process.cpuUsage(start).user < microseconds);
}
