// Usage: kinds.cjs <seconds>. Spends its time in each kind of code that V8 generates.
// (func $spin (param i32) (result i32) (local i32) loop: acc = acc * 31 + n; while (--n)), with a name section
const wasm = Buffer.from(
  '0061736d0100000001060160017f017f03020100070801047370696e00000a1e011c01017f03402001411f6c20006a2101200041016b22000d000b20010b000e046e616d6501070100047370696e',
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

let sink = 0;
for (const end = Date.now() + process.argv[2] * 1000; Date.now() < end; ) {
  sink = count(sink) ^ spin(50_000) ^ new Matcher().found ^ describe(['a', 'b', 'c', 'd']);
}
