import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { reportToJson } from '../../src/reports/json.ts';
import { decodeReport } from '../../src/storage/decode.ts';
import { encodeReport } from '../../src/storage/encode.ts';
import { hotasm, scratchFolder } from '../support/cli.ts';

// One folder for each released format version. Its profiles are never recorded again.
const fixtures = join(import.meta.dirname, 'fixtures');
const profiles = readdirSync(fixtures, { recursive: true }).filter((name) => name.endsWith('.hotasm'));
const bytesOf = (name) => readFileSync(join(fixtures, name));

/** Everything that a file holds, with the parts that load lazily. */
function contentsOf({ profiles, failures }) {
  const whole = ({ functions, ...profile }) => ({
    ...profile,
    functions: functions.map(({ listing, ...func }) => ({ ...func, code: listing?.code })),
  });
  return { profiles: profiles.map(whole), failures };
}

/** What a reader must get from a file, in few enough words to pin. */
function digestOf(report) {
  return reportToJson(report).profiles.map(({ name, runtime, events, timing, functions }, index) => ({
    name,
    runtime,
    events,
    timing,
    functions: functions.length,
    listings: report.profiles[index].functions.filter(({ listing }) => listing?.code.bytes.length > 0).length,
    stackSamples: report.profiles[index].stacks.samples.reduce((sum, count) => sum + count, 0),
    hottest: [functions[0].name, functions[0].tier, functions[0].percent],
    hotRows: functions[0].instructions
      .filter((row) => row.percentOfFunction > 10)
      .map((row) =>
        [row.offset, row.mnemonic, row.samples, row.nsPerOp, ...row.scopes.map(({ text }) => text)].join(' | '),
      ),
  }));
}

describe.each(profiles)('%s', (name) => {
  test('opens whole', async () => {
    const digest = JSON.stringify(digestOf(await decodeReport(name, bytesOf(name))), null, 2);
    await expect(`${digest}\n`).toMatchFileSnapshot(join(fixtures, name.replace('.hotasm', '.json')));
  });

  test('is the same after it is saved again', async () => {
    const report = await decodeReport(name, bytesOf(name));
    expect(contentsOf(await decodeReport(name, await encodeReport(report)))).toEqual(contentsOf(report));
  });
});

const whole = bytesOf(profiles[0]);
const changed = (at, byte) => Buffer.from(whole).fill(byte, at, at + 1);

test.each([
  ['cut off', whole.subarray(0, whole.length - 9), /cut off/],
  ['of a later version', changed(8, 99), /version 99.*newer hotasm/],
  ['passed on as text', Buffer.from(whole.toString('latin1').replaceAll('\r\n', '\n'), 'latin1'), /line endings/],
  ['with a changed byte', changed(whole.length - 40, whole.at(-40) ^ 1), /checksum/],
  ['that claims too much', changed(23, 0x7f), /limit of 500 MiB/],
])('a profile %s is refused with its cause', async (_, bytes, cause) => {
  const file = join(scratchFolder(), 'bad.hotasm');
  writeFileSync(file, bytes);
  expect(await hotasm(['report', file])).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(cause) });
});
