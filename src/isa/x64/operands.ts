import type { MemoryOperand, Operand } from '../../model/operation.ts';
import { parseInteger } from '../spelling.ts';
import { registerNamed } from './registers.ts';

/** The first word for each size is the one that is printed. */
export const SIZE_WORDS: ReadonlyMap<string, number> = new Map(
  Object.entries({
    byte: 1,
    word: 2,
    dword: 4,
    fword: 6,
    qword: 8,
    tbyte: 10,
    xmmword: 16,
    ymmword: 32,
    zmmword: 64,
    mmword: 8,
    xword: 10,
    oword: 16,
  }),
);

/** Stands for `{1toN}` where objdump says only `BCST`. */
export const UNCOUNTED_BROADCAST = '{1to}';

const INTEL_MEMORY = /^(?:([a-z]+) ?(ptr|bcst)? ?)??(?:([c-gs]s):)?(?:\[(?:([c-gs]s):)?([^\]]+)\]|(\d\w*))$/;
const ATT_MEMORY = /^(?:%([c-gs]s):)?([-+]?\w+)?(?:\((?:%(\w+))?(?:,(?:%(\w+))?(?:,([1248]))?)?\))?$/;

function emptyMemory(segment: string | undefined, suffix: string): MemoryOperand {
  const memory: MemoryOperand = { kind: 'memory', base: null, index: null, scale: 1, displacement: 0, bytes: null };
  if (segment === 'fs' || segment === 'gs') memory.segment = segment;
  if (suffix) memory.suffix = suffix;
  return memory;
}

function addDisplacement(memory: MemoryOperand, text: string): boolean {
  const value = parseInteger(text);
  if (value !== null) memory.displacement += Number(BigInt.asIntN(64, value));
  return value !== null;
}

/** objdump writes `riz` for an index field that names no register. */
function addRegister(memory: MemoryOperand, name: string, scale: string | undefined): boolean {
  if (name === 'riz' || name === 'eiz') return true;
  const register = registerNamed(name);
  if (!register) return false;
  if (scale === undefined && !memory.base && register.kind !== 'vector') memory.base = register;
  else if (memory.index) return false;
  else {
    memory.index = register;
    memory.scale = Number(scale ?? 1);
  }
  return true;
}

function intelMemory(text: string, suffix: string): MemoryOperand | null {
  const match = INTEL_MEMORY.exec(text);
  if (!match) return null;
  const [, size, keyword, outerSegment, innerSegment, sum, absolute] = match;
  if ((size && !SIZE_WORDS.has(size)) || (absolute && !outerSegment)) return null;
  const broadcast = keyword === 'bcst' && !suffix ? UNCOUNTED_BROADCAST : '';
  const memory = emptyMemory(outerSegment ?? innerSegment, suffix + broadcast);
  memory.bytes = size ? SIZE_WORDS.get(size)! : null;
  for (const term of (sum ?? absolute!).replaceAll(' ', '').split(/(?=[-+])/)) {
    if (addDisplacement(memory, term)) continue;
    const scaled = /^\+?(?:([1248])\*)?(\w+)(?:\*([1248]))?$/.exec(term);
    if (!scaled || !addRegister(memory, scaled[2]!, scaled[1] ?? scaled[3])) return null;
  }
  return memory;
}

function attMemory(text: string, suffix: string): MemoryOperand | null {
  const match = ATT_MEMORY.exec(text.replaceAll(' ', ''));
  if (!match) return null;
  const [, segment, displacement, base, index, scale] = match;
  const memory = emptyMemory(segment, suffix);
  if (!displacement && !base && !index) return null;
  if (displacement && !addDisplacement(memory, displacement)) return null;
  if (base && !addRegister(memory, base, undefined)) return null;
  return index && !addRegister(memory, index, scale ?? '1') ? null : memory;
}

/** One lower-case operand. */
export function parseOperand(written: string, att: boolean): Operand | null {
  if (/^\{(r[nduz]-)?sae\}$/.test(written)) return { kind: 'modifier', text: written };
  const brace = written.indexOf('{');
  const text = brace < 0 ? written : written.slice(0, brace).trimEnd();
  const suffix = brace < 0 ? '' : written.slice(brace).replace(/[ %]/g, '');
  if (suffix && !/^(\{(k[0-7]|z|1to\d\d?)\})+$/.test(suffix)) return null;

  const register = att && text[0] !== '%' ? null : registerNamed(att ? text.slice(1) : text);
  if (register) return { kind: 'register', register, suffix };
  const value = att && text[0] !== '$' ? null : parseInteger(att ? text.slice(1) : text);
  if (value !== null) return { kind: 'immediate', value };
  return att ? attMemory(text, suffix) : intelMemory(text, suffix);
}
