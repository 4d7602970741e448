import type { MemoryOperand, Operand, RegisterOperand } from '../../model/operation.ts';
import { parseInteger, splitOperands } from '../spelling.ts';
import { registerNamed } from './registers.ts';

const SHIFT = /^(lsl|lsr|asr|ror|msl|mul|[su]xt[bhwx])(?: #?(\w+))?$/;

function parseImmediate(text: string): bigint | null {
  return parseInteger(text[0] === '#' ? text.slice(1) : text);
}

function parseRegister(text: string): RegisterOperand | null {
  const match = /^([a-z]+\d*)((?:\.\d*[bhsdq])?(?:\[\w+\])?|\/[zm])$/.exec(text);
  const register = match && registerNamed(match[1]!);
  if (!register) return null;
  return { kind: 'register', register, suffix: match[2]!.replace(/0x[\da-f]+/, (lane) => String(Number(lane))) };
}

/** `{v0.4s, v1.4s}`, `{v0.4s-v3.4s}` or `{v0.s, v1.s}[1]`. A lane goes into each register's suffix. */
function parseList(text: string): RegisterOperand[] | null {
  const match = /^\{([^}]+)\}(\[\w+\])?$/.exec(text);
  if (!match) return null;
  const members = match[1]!.split(/[,-]/).map((member) => parseRegister(member.trim() + (match[2] ?? '')));
  if (!members.every((member) => member?.register.kind === 'vector')) return null;
  const list = members.map((member): RegisterOperand => ({ ...member!, inList: true }));
  if (!match[1]!.includes('-')) return list;
  const [from, to] = list.map((member) => Number(member.register.name.slice(1))) as [number, number];
  const first = list[0]!;
  return Array.from({ length: ((to - from) & 31) + 1 }, (_, step) => ({
    ...first,
    register: registerNamed(first.register.name[0]! + ((from + step) & 31))!,
  }));
}

/** Adds a displacement, an index or the index's extension. */
function addToAddress(memory: MemoryOperand, text: string): boolean {
  const value = parseImmediate(text);
  const shift = SHIFT.exec(text);
  if (value !== null) memory.displacement = Number(BigInt.asIntN(64, value));
  else if (text === 'mul vl') memory.extend = text;
  else if (shift) {
    const amount = Number(shift[2] ?? 0);
    if (!(amount <= 4)) return false;
    memory.scale = 2 ** amount;
    if (shift[1] !== 'lsl') memory.extend = shift[1]!;
  } else {
    const index = parseRegister(text);
    if (!index) return false;
    memory.index = index.register;
    if (index.suffix) memory.suffix = index.suffix;
  }
  return true;
}

function parseMemory(text: string, postIndex: string | undefined): MemoryOperand | null {
  const match = /^\[(.+)\](!?)$/.exec(text);
  const [baseText, ...parts] = splitOperands(match?.[1] ?? '');
  const { register: base, suffix } = parseRegister(baseText ?? '') ?? {};
  if (!match || !base) return null;
  const memory: MemoryOperand = { kind: 'memory', base, index: null, scale: 1, displacement: 0, bytes: null };
  if (suffix) memory.suffix = suffix;
  if (match[2]) memory.writeback = 'pre';
  if (postIndex) {
    memory.writeback = 'post';
    parts.push(postIndex);
  }
  return parts.every((part) => addToAddress(memory, part)) ? memory : null;
}

function parseSimple(text: string): Operand | null {
  const register = parseRegister(text);
  if (register) return register;
  const value = parseImmediate(text);
  if (value !== null) return { kind: 'immediate', value: BigInt.asIntN(64, value) };
  if (/^#-?\d+\.\d+(e[-+]\d+)?$/.test(text)) {
    const float = Number(text.slice(1));
    return { kind: 'modifier', text: `#${Number.isInteger(float) ? float.toFixed(1) : float}` };
  }
  const shift = SHIFT.exec(text);
  if (shift) return { kind: 'modifier', text: shift[2] ? `${shift[1]} #${Number(shift[2])}` : text };
  // A condition, barrier, prefetch kind, vector pattern or system register.
  return /^[a-z]\w*$/.test(text) ? { kind: 'modifier', text: canonicalCondition(text) } : null;
}

export function canonicalCondition(text: string): string {
  return text === 'cs' ? 'hs' : text === 'cc' ? 'lo' : text;
}

/** Lower-case operands, already split at their commas. */
export function parseOperands(parts: string[]): Operand[] | null {
  const operands: Operand[] = [];
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at]!;
    const parsed =
      part[0] === '[' ? parseMemory(part, parts[++at]) : part[0] === '{' ? parseList(part) : parseSimple(part);
    if (!parsed) return null;
    if (Array.isArray(parsed)) operands.push(...parsed);
    else operands.push(parsed);
  }
  return operands;
}
