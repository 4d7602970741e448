// Stands in for `java`: it replays what JMH 1.37 and the probe wrote for examples/Max.java, with the arguments
// withBranch -bm avgt,thrpt -f 2 -wf 1 -wi 2 -w 100ms -i 5 -r 60ms.
import { copyFileSync, openSync, readFileSync, readSync, writeSync } from 'node:fs';

const [task, argument] = process.argv.slice(process.argv.indexOf('HotasmHost') + 1);
const recorded = (name) => new URL(name, import.meta.url);

if (task === 'list') {
  copyFileSync(recorded('cases.json'), argument);
} else {
  const messages = openSync(`${process.env.HOTASM_PROBE}/messages`, 'w');
  const replies = openSync(`${process.env.HOTASM_PROBE}/replies`, 'r');
  process.stdout.write(readFileSync(recorded(`output-${argument}.txt`)));
  for (const line of readFileSync(recorded(`messages-${argument}.jsonl`), 'utf8')
    .trim()
    .split('\n')) {
    const message = JSON.parse(line);
    // The recorded threads are long gone, and their ids may be another program's by now.
    if (message.type === 'begin') message.threads = [];
    writeSync(messages, `${JSON.stringify(message)}\n`);
    if (message.type === 'begin' || message.type === 'end') readSync(replies, new Uint8Array(1));
  }
}
