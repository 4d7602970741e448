// Starts two workers from another working folder, so that V8 opens their logs there.
const { mkdirSync } = require('node:fs');
const { Worker, isMainThread } = require('node:worker_threads');

function inWorker(x) {
  for (let i = 0; i < 30_000; i++) x = (Math.imul(x, 31) + (x >> 7)) | 0;
  return x;
}

if (isMainThread) {
  mkdirSync('inner');
  process.chdir('inner');
  for (let i = 0; i < 2; i++) new Worker(__filename);
} else {
  let sink = 1;
  for (let i = 0; i < 5000; i++) sink = inWorker(sink);
}
