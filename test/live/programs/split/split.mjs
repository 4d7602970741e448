// `heavy` does three times the work of `light`. The argument is the number of rounds, of about 50 µs each.
function light(x, steps) {
  for (let i = 0; i < steps; i++) x = (Math.imul(x, 1664525) + (x >>> 7)) | 0;
  return x;
}

function heavy(x, steps) {
  for (let i = 0; i < steps; i++) x = (Math.imul(x, 22695477) + (x >>> 7)) | 0;
  return x;
}

// Called through a table, so that neither is inlined.
const parts = [light, heavy];
let x = 1;
for (let call = 0; call < 2 * Number(process.argv[2]); call++) x = parts[call & 1](x, call & 1 ? 30000 : 10000);
console.log('done', x >>> 0);
