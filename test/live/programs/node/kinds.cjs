// Usage: kinds.cjs <CPU seconds> [kill]. Spends its time in each kind of code that V8 generates.
// Two named functions. $step (x) gives x * 31; $spin (n) loops on acc = $step(acc) + n while (--n).
const wasm = Buffer.from(
  '0061736d0100000001060160017f017f0303020000070801047370696e00010a250207002000411f6c0b1b01017f03402001100020006a2101200041016b22000d000b20010b0014046e616d65010d0200047374657001047370696e',
  'hex',
);
const { spin } = new WebAssembly.Instance(new WebAssembly.Module(wasm)).exports;
const text = 'ab'.repeat(5000);

function mix(x) {
  return (Math.imul(x, 31) + (x >> 7)) | 0;
}

function count(x) {
  for (let i = 0; i < 30_000; i++) x = mix(x + i);
  return x;
}

function describe(items) {
  let length = 0;
  for (let i = 0; i < 2000; i++) length += (items[i & 3] + items[(i + 1) & 3]).indexOf('z');
  return length;
}

class Matcher {
  get found() {
    return /^(?:a|b)+c/.test(text);
  }
}

console.log(`ready ${process.pid}`);
let sink = 0;
for (const start = process.cpuUsage(); process.cpuUsage(start).user < process.argv[2] * 1e6; ) {
  sink = count(sink) ^ spin(50_000) ^ new Matcher().found ^ describe(['a', 'b', 'c', 'd']);
}
if (process.argv[3] === 'kill') process.kill(process.pid, 'SIGKILL');
