import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { render } from '../../src/reports/json.ts';
import { drawnProfile, optionsWith, reportOf } from '../support/profiles.ts';
import { copyProfile, reportNamed } from '../support/samples.ts';
import { expectValid } from '../support/schema.ts';

const jsonOf = (report, options) => JSON.parse(render(report, optionsWith(options)));

test('a report follows the published schema, which has no other field', () => {
  const printedRegions = [{ function: 0, label: 'run', percent: 80, bytes: 24, rows: { first: 9, last: 14 } }];
  expectValid('report', jsonOf(reportOf(copyProfile({ printedRegions }), drawnProfile([]))));
  expectValid('report', jsonOf(reportNamed('name'), { all: true }));
  expect(() => expectValid('report', { ...jsonOf(reportOf()), undocumented: 1 })).toThrow();
});

test('the schema describes every field', () => {
  const undescribed = [];
  JSON.parse(readFileSync('schema/report.schema.json', 'utf8'), (key, value) => {
    if (key === 'properties') undescribed.push(...Object.keys(value).filter((name) => !value[name].description));
    return value;
  });
  expect(undescribed).toEqual([]);
});

test('instructions are unfolded, and regions, loops and findings index them', () => {
  const [{ functions, regions, findings, timing }] = jsonOf(reportOf(copyProfile())).profiles;
  const { instructions, loops } = functions[0];
  expect(timing).toMatchObject({ nsPerOp: 50, low: 49, high: 51, rawNsPerOp: 50 });
  expect(instructions).toHaveLength(34);
  expect(instructions[11]).toMatchObject({
    offset: 44,
    mnemonic: 'mov',
    operands: 'byte [rcx+rax], dl',
    percentOfFunction: 80,
    percentOfTotal: 64,
    nsPerOp: 32,
  });
  expect(instructions[10].scopes.map(({ method }) => method)).toEqual(['Bytes.get', 'Copy.run']);
  expect(instructions[14]).toMatchObject({ operands: '24', targetIndex: 9, target: null });
  expect(instructions[15].target).toBe('Copy.check');
  expect(loops).toEqual([{ header: 9, first: 9, last: 14, depth: 1 }]);
  expect(regions[0]).toMatchObject({ function: 0, first: 9, last: 14, percent: 79.5 });
  expect(findings.find(({ kind }) => kind === 'scalar-loop')).toMatchObject({ function: 0, percentOfTotal: 79.5 });
  expect(functions.map(({ inclusivePercent }) => inclusivePercent)).toEqual([98, 18, 100, 100]);
});

test('a cold function has instructions only when it is asked for', () => {
  const report = reportOf(
    drawnProfile([40, 30, 28, 1.5, 0.5].map((share) => ({ name: `f${share}`, code: `${share}% ret` }))),
  );
  const listed = (options) => jsonOf(report, options).profiles[0].functions.map((func) => func.instructions !== null);
  expect(listed()).toEqual([true, true, true, true, false]);
  expect(listed({ all: true })).not.toContain(false);
});

test('--function numbers what points at functions anew', () => {
  const [{ functions, regions, findings }] = jsonOf(reportOf(copyProfile()), { function: 'check' }).profiles;
  expect(functions.map(({ name }) => name)).toEqual(['Copy.check']);
  expect(regions).toMatchObject([{ function: 0, percent: 18 }]);
  expect(findings.map(({ kind }) => kind)).not.toContain('scalar-loop');
});

test("a user's text comes back exactly, and is written without raw control codes", () => {
  const name = '"\x1b[2J\x9b\x7f\u202e\n</script>';
  const text = render(reportNamed(name), optionsWith());
  expect(JSON.parse(text).profiles[0].functions[0].symbol).toBe(name);
  expect(text.trimEnd()).not.toMatch(/[\p{Cc}\u202e]/u);
});
