// The oracle: what -XX:+PrintAssembly says without hsdis, which is hex with comments rounded to 4 bytes.
import { className } from '../../../src/runtimes/hotspot/names.ts';

const HEADING = /^Compiled method \((c1|c2)\) +\d+ +(\d+) ([%s!bn ]*?) *(\d) +(\S+)(?: @ (\d+))?/;
const MARKS = [
  [/\{poll(_return)?\}/, 'safepoint-poll'],
  [/\{runtime_call UncommonTrapBlob\}/, 'uncommon-trap'],
  [/\{virtual_call/, 'virtual-call'],
  [/implicit exception/, 'implicit-null-check'],
] as const;

function shortName(qualified: string) {
  const [holder, method] = qualified.split('::');
  return `${className(holder)}.${method.replace('&lt;', '<').replace('&gt;', '>')}`;
}

function parseMethod(text: string) {
  const [, compiler, compileId, , level, name, osrBci] = HEADING.exec(text);
  const address = Number(/main code +\[(\w+)/.exec(text)[1]);
  const bytes = [];
  const chains = [];
  const marks = [];
  let offset = 0;
  for (const line of text.slice(text.indexOf('[MachCode]'), text.indexOf('[/MachCode]')).split('\n')) {
    const [, at, rest] = /^\s*(?:(0x\w+): ?)?(.*)/.exec(line);
    if (at) offset = Number(at) - address;
    if (at && /^[\da-f |]+$/.test(rest)) {
      for (const [index, byte] of Buffer.from(rest.replace(/[ |]/g, ''), 'hex').entries()) bytes[offset + index] = byte;
    }
    const bytecode = /;\*(\w+)/.exec(rest)?.[1];
    if (bytecode) chains.push({ offset, bytecode, scopes: [] });
    const scope = /; - (?:\(\w+\) )?(\S+)@(-?\d+)(?: \(line (-?\d+)\))?/.exec(rest);
    if (scope) chains.at(-1).scopes.push(`${shortName(scope[1])}@${scope[2]}:${scope[3] ?? -1}`);
    for (const [pattern, mark] of MARKS) if (pattern.test(rest)) marks.push({ offset, mark });
  }
  return {
    name: shortName(name),
    tier: `${compiler} level ${level}`,
    compileId: Number(compileId),
    osrBci: osrBci ? Number(osrBci) : null,
    address,
    hex: Buffer.from(bytes).toString('hex'),
    chains,
    marks,
  };
}

export function printedMethods(output: string) {
  return output
    .split(/^(?=Compiled method )/m)
    .filter((text) => HEADING.test(text) && text.includes('[/MachCode]'))
    .map(parseMethod);
}

/** Our account of the same places. A comment tells of the first record that ends in the 4 bytes which it precedes. */
export function chainsAt(printed, ranges) {
  return printed.chains.map(({ offset }) => {
    const range = ranges.find(({ start, end }) => start <= offset && offset < end);
    return {
      offset,
      bytecode: range?.scopes[0].bci === null ? 'synchronization' : range?.bytecode?.split(' ')[0],
      scopes: range?.scopes.map(({ method, bci, line }) => `${method.split('(')[0]}@${bci ?? -1}:${line ?? -1}`),
    };
  });
}

/** The marks that the VM printed and we lack, and those that we have where it printed none. */
export function disagreeingMarks(printed, marks) {
  const ours = [...marks].flatMap(([offset, list]) => list.map((mark) => ({ offset, mark })));
  const matches = (their, our) =>
    their.mark === our.mark && our.offset >= their.offset && our.offset < their.offset + 4;
  // The VM prints only the first relocation in 4 bytes, and a null check only where one starts at their very start.
  const isAlwaysPrinted = ({ mark }) => mark === 'uncommon-trap' || mark === 'virtual-call';
  return [
    ...printed.marks.filter((their) => !ours.some((our) => matches(their, our))),
    ...ours.filter((our) => isAlwaysPrinted(our) && !printed.marks.some((their) => matches(their, our))),
  ];
}

/** Keeps each kind of code in the Kinds program apart. */
export const KINDS_OPTIONS = ['quiet', 'exclude,Kinds::interpreted', 'dontinline,Kinds::*'].map(
  (order) => `-XX:CompileCommand=${order}`,
);
