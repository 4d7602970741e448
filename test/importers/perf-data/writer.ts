// Writes perf.data files of kinds that this machine's perf or CPU cannot make.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SAMPLE } from '../../../src/formats/perf/sample-layout.ts';
import { openReport } from '../../../src/importers/index.ts';
import { scratchFolder } from '../../support/cli.ts';

export const USUAL = SAMPLE.identifier | SAMPLE.ip | SAMPLE.tid | SAMPLE.time | SAMPLE.period;
export const CONTEXT = { kernel: -128, user: -512, deferred: -640 };

export const u64 = (...values) => Buffer.from(BigInt64Array.from(values, BigInt).buffer);
export const u32 = (...values) => Buffer.from(Int32Array.from(values).buffer);
const text = (value) => Buffer.concat([Buffer.from(value)], 8 + (Buffer.byteLength(value) & ~7));
export const sized = (value) => Buffer.concat([u32(text(value).length), text(value)]);

export function record(type, parts = [], misc = 2) {
  const bytes = Buffer.concat([u32(type, misc), ...parts]);
  bytes.writeUInt16LE(bytes.length, 6);
  return bytes;
}

/** An event's id is its place in the file's list, counting from 1. */
const trailer = (pid, time, id = 1) => [u32(pid, pid), u64(time, id)];

export const sample = (ip, { pid = 7, time = 100, id = 1, period = 1, rest = [], misc = 2 } = {}) =>
  record(9, [u64(id, ip), u32(pid, pid), u64(time, period), ...rest], misc);
export const chain = (...addresses) => u64(addresses.length, ...addresses);
export const mmap = (start, path, { pid = 7, time = 1, length = 0x1000, offset = 0, inode = 0 } = {}) =>
  record(10, [u32(pid, pid), u64(start, length, offset, 0, inode, 0, 0), text(path), ...trailer(pid, time)]);
export const comm = (pid, name, time) => record(3, [u32(pid, pid), text(name), ...trailer(pid, time)], 1 << 13);
export const fork = (pid, parent, time) => record(7, [u32(pid, parent, pid, parent), u64(time), ...trailer(pid, time)]);
export const lost = (count) => record(2, [u64(1, count), ...trailer(7, 1)]);
export const lostSamples = (id, count) => record(13, [u64(count), ...trailer(7, 1, id)]);
export const buildId = (path, id) => record(67, [u32(-1), Buffer.concat([Buffer.from(id, 'hex')], 24), text(path)]);
export const round = record(68);

/** The records as one zstd stream of stored blocks, cut into compressed records without regard to either. */
export function compressed(records, pieceSize, type = 81) {
  const blocks = records.flatMap((each) => [u32(each.length << 3).subarray(0, 3), each]);
  const stream = Buffer.concat([Buffer.from('28b52ffd0048', 'hex'), ...blocks]);
  return Array.from({ length: Math.ceil(stream.length / pieceSize) }, (_, index) => {
    const piece = stream.subarray(index * pieceSize, (index + 1) * pieceSize);
    return record(type, type === 81 ? [piece] : [u64(piece.length), piece, Buffer.alloc(-piece.length & 7)]);
  });
}

function attributes({ type = 0, config = 0, sampleType = USUAL, readFormat = 0, branches = 0 }, size) {
  const fields = [u32(type, size), u64(config, 1000, sampleType, readFormat, (1 << 18) | (1 << 10), 0, 0, 0, branches)];
  return Buffer.concat(fields, size);
}

function featuresOf({ events, arch, size, buildIds }) {
  const named = events.map((event, index) => [
    attributes(event, size),
    u32(1),
    sized(event.name ?? ''),
    u64(index + 1),
  ]);
  return [
    [2, Buffer.concat(buildIds)],
    [6, sized(arch)],
    [12, Buffer.concat([u32(events.length, size), ...named.flat()])],
  ];
}

export function perfData(records, { events = [{}], arch = 'x86_64', size = 128, buildIds = [], piped = false } = {}) {
  const magic = Buffer.from('PERFILE2');
  const features = featuresOf({ events, arch, size, buildIds });
  if (piped) {
    const announced = events.map((event, index) => record(64, [attributes(event, size), u64(index + 1)]));
    const described = features.map(([feature, bytes]) => record(80, [u64(feature), bytes]));
    return Buffer.concat([magic, u64(16), ...announced, ...described, ...records]);
  }
  const ids = u64(...events.map((_, index) => index + 1));
  const entries = Buffer.concat(events.flatMap((event, index) => [attributes(event, size), u64(104 + 8 * index, 8)]));
  const data = Buffer.concat(records);
  const dataAt = 104 + ids.length + entries.length;
  let end = dataAt + data.length + 16 * features.length;
  const table = features.map(([, bytes]) => {
    end += bytes.length;
    return u64(end - bytes.length, bytes.length);
  });
  const bitmap = features.reduce((bits, [feature]) => bits | (1 << feature), 0);
  const header = u64(104, size + 16, 104 + ids.length, entries.length, dataAt, data.length, 0, 0, bitmap, 0, 0, 0);
  return Buffer.concat([magic, header, ids, entries, data, ...table, ...features.map(([, bytes]) => bytes)]);
}

export async function opened(bytes, folder = scratchFolder(), options = {}) {
  writeFileSync(join(folder, 'perf.data'), bytes);
  return (await openReport(join(folder, 'perf.data'), options)).profiles[0];
}

/** Libraries that do not exist, so that each is one function. */
export const LIBRARIES = [comm(7, 'main', 1), mmap(0x1000, '/absent/a.so'), mmap(0x2000, '/absent/b.so')];

export const samplesByName = ({ functions }) =>
  Object.fromEntries(functions.filter(({ samples }) => samples > 0).map(({ name, samples }) => [name, samples]));

/** Each sampled stack, outermost first. */
export function stacksOf({ stacks, functions }) {
  const path = (node) => (node < 0 ? [] : [...path(stacks.parents[node]), functions[stacks.functions[node]].name]);
  return [...stacks.samples.keys()].filter((node) => stacks.samples[node] > 0).map((node) => path(node).join(' '));
}
