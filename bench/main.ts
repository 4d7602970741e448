// Measures hotasm beside its peers, and prints a Markdown table: npm run bench -- [--rounds <n>] [<row>...]
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { freshScratch, type Row } from './measure.ts';
import { benchmarkDotNet } from './rows/benchmarkdotnet.ts';
import { growth } from './rows/growth.ts';
import { javascript } from './rows/javascript.ts';
import { jmh } from './rows/jmh.ts';
import { longRecording } from './rows/long-recording.ts';
import { perfData } from './rows/perf-data.ts';
import { slowdown } from './rows/slowdown.ts';
import { startup } from './rows/startup.ts';
import { wait } from './rows/wait.ts';

const ROWS: Record<string, Row> = {
  wait,
  jmh,
  benchmarkdotnet: benchmarkDotNet,
  javascript,
  'perf-data': perfData,
  slowdown,
  startup,
  growth,
};
/** These run only when they are named. */
const SLOW_ROWS: Record<string, Row> = { 'long-recording': longRecording };

function isPresent(need: string): boolean {
  return /^[A-Z_]+$/.test(need) ? need in process.env : spawnSync('which', [need]).status === 0;
}

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '5' } },
  allowPositionals: true,
});
const known = { ...ROWS, ...SLOW_ROWS };
const names = positionals.length > 0 ? positionals : Object.keys(ROWS);
if (names.some((name) => !known[name])) throw new Error(`The rows are: ${Object.keys(known).join(', ')}`);

console.log(`${cpus().length} × ${cpus()[0]!.model}, Node ${process.version}, ${values.rounds} rounds\n`);
console.log('| Work | hotasm | Against | Result | Target | Met |\n|---|---|---|---|---|---|');
for (const name of names) {
  const missing = known[name]!.needs.filter((need) => !isPresent(need));
  if (missing.length > 0) {
    console.log(`| ${name} | skipped: needs ${missing.join(', ')} | | | | |`);
    continue;
  }
  freshScratch();
  for (const { work, ours, peer, result, target, met } of known[name]!.measure(Number(values.rounds))) {
    console.log(`| ${[work, ours, peer, result, target, met === null ? '' : met ? 'yes' : '**no**'].join(' | ')} |`);
  }
}
