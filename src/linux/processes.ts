import { readdirSync, readFileSync } from 'node:fs';
import { addressFromHex } from '../model/address.ts';
import type { Mapping } from '../model/events.ts';

/** A file under /proc; empty when its process has gone. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

function idsIn(folder: string): number[] {
  try {
    return readdirSync(folder).map(Number).filter(Number.isInteger);
  } catch {
    return [];
  }
}

export function threadsOf(pid: number): number[] {
  return idsIn(`/proc/${pid}/task`);
}

export function threadName(pid: number, tid: number): string {
  return readProc(`${pid}/task/${tid}/comm`).replace(/\n$/, '');
}

/** A line of /proc/<pid>/status, such as `Tgid`; empty when there is none. */
export function statusField(pid: number, name: string): string {
  return new RegExp(`^${name}:\\s*(.*)`, 'm').exec(readProc(`${pid}/status`))?.[1] ?? '';
}

export interface ProcessStatus {
  pid: number;
  /** `R` running, `S` asleep, `T` stopped, `Z` exited, … */
  state: string;
  parent: number;
  group: number;
  /** The foreground process group of its terminal, or -1. */
  terminalGroup: number;
}

export function statusOf(pid: number): ProcessStatus | null {
  const stat = readProc(`${pid}/stat`);
  if (!stat) return null;
  // The name before these fields may hold spaces and parentheses.
  const [state = '', parent, group, , , terminalGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { pid, state, parent: Number(parent), group: Number(group), terminalGroup: Number(terminalGroup) };
}

export function isRunning(pid: number): boolean {
  const state = statusOf(pid)?.state;
  // A process whose first thread has exited shows as a zombie while its other threads run.
  return state !== undefined && (state !== 'Z' || threadsOf(pid).length > 1);
}

/** The process and its descendants, parents first. */
export function processTree(root: number): number[] {
  const children = new Map<number, number[]>();
  for (const pid of idsIn('/proc')) {
    const parent = statusOf(pid)?.parent ?? 0;
    if (!children.get(parent)?.push(pid)) children.set(parent, [pid]);
  }
  const tree = [root];
  for (const pid of tree) tree.push(...(children.get(pid) ?? []));
  return tree;
}

// 7f3a1c028000-7f3a1c17d000 r-xp 00028000 fe:00 1835 /usr/lib/x86_64-linux-gnu/libc.so.6
const EXECUTABLE_MAPPING = /^([\da-f]+)-([\da-f]+) ..x. ([\da-f]+) \S+ (\d+) *(.*)$/gm;

export function executableMappings(pid: number): Mapping[] {
  return [...readProc(`${pid}/maps`).matchAll(EXECUTABLE_MAPPING)].map(([, start, end, offset, inode, path]) => ({
    start: addressFromHex(start!),
    end: addressFromHex(end!),
    fileOffset: Number.parseInt(offset!, 16),
    path: path || '//anon',
    buildId: null,
    inode: Number(inode) || null,
  }));
}
