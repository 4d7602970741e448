// Finds the very binary that was mapped, and its separate debug file. A file that cannot be shown to be the right one
// is not used, since its names would look just as plausible.
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { ElfFile, SectionType } from '../../formats/elf/file.ts';
import { addressToHex } from '../../model/address.ts';
import type { Mapping } from '../../model/events.ts';
import type { HeldFile, HeldFiles } from './held-files.ts';

export interface NativeOptions {
  symbolFolders: readonly string[];
  /** Recording on this machine now, so its vDSO, kallsyms and /proc describe the samples. False for perf.data. */
  live: boolean;
  /** For perf.data: where else to look for a binary by file name. */
  searchFolders: readonly string[];
}

export interface Binary {
  elf: ElfFile;
  /** Null for an image that was copied from memory. */
  file: HeldFile | null;
}

/** Why there is no binary: none was found, the one found is another build, or the mapped file is not ELF. */
export type Absence = 'missing' | 'different' | 'foreign';

export function pathOf(mapping: Mapping): string {
  return mapping.path.replace(/ \(deleted\)$/, '');
}

/** perf pads a short build id with zeros to 20 bytes, and cuts a longer one. */
export function sameBuild(a: string | null, b: string | null): boolean {
  return a !== null && b !== null && twentyBytes(a) === twentyBytes(b);
}

function twentyBytes(buildId: string): string {
  return buildId.padEnd(40, '0').slice(0, 40);
}

/** Where `perf record` keeps a copy of what it sampled. */
export function perfCacheEntry(buildId: string, name: 'elf' | 'vdso' | 'kallsyms' | 'debug'): string {
  return join(byBuildId(join(homedir(), '.debug'), buildId), name);
}

function byBuildId(folder: string, buildId: string): string {
  return join(folder, '.build-id', buildId.slice(0, 2), buildId.slice(2));
}

function debuginfodCaches(): string[] {
  const { DEBUGINFOD_CACHE_PATH, XDG_CACHE_HOME } = process.env;
  const usual = join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'debuginfod_client');
  return [DEBUGINFOD_CACHE_PATH || usual, join(homedir(), '.debuginfod_client_cache')];
}

export function locateBinary(
  files: HeldFiles,
  mapping: Mapping,
  pid: number | null,
  options: NativeOptions,
): Binary | Absence {
  const path = pathOf(mapping);
  let absence: Absence = 'missing';
  for (const candidate of options.live ? livePaths(mapping, pid) : importedPaths(mapping, options)) {
    const file = files.open(candidate, options.live ? path : candidate);
    if (!file) continue;
    const elf = ElfFile.parse(file.read);
    const sameFile = file.stats.ino === mapping.inode;
    const isRecorded = mapping.buildId === null ? sameFile : sameBuild(mapping.buildId, elf?.buildId() ?? null);
    // A debug file has the same build id, but no code.
    if (elf && isRecorded && elf.segments.some(({ executable, size }) => executable && size > 0)) return { elf, file };
    file.release();
    if (!elf && sameFile) return 'foreign';
    if (candidate === path) absence = 'different';
  }
  return absence;
}

/** /proc reaches deleted files and those of a container. `map_files` needs privileges, which `exe` does not. */
function livePaths(mapping: Mapping, pid: number | null): string[] {
  const path = pathOf(mapping);
  if (pid === null) return [path];
  const range = `${addressToHex(mapping.start)}-${addressToHex(mapping.end)}`;
  return [path, `/proc/${pid}/root${path}`, `/proc/${pid}/map_files/${range}`, `/proc/${pid}/exe`];
}

function importedPaths(mapping: Mapping, { searchFolders, symbolFolders }: NativeOptions): string[] {
  const path = pathOf(mapping);
  const id = mapping.buildId;
  const paths = path.startsWith('/') ? [path] : [];
  for (const folder of [...searchFolders, ...symbolFolders])
    paths.push(join(folder, basename(path)), join(folder, path));
  if (id === null) return paths;
  for (const folder of symbolFolders) paths.push(join(byBuildId(folder, id), 'elf'));
  for (const folder of [...symbolFolders, ...debuginfodCaches()]) paths.push(join(folder, id, 'executable'));
  return [...paths, perfCacheEntry(id, 'elf'), perfCacheEntry(id, 'vdso')];
}

/** A file of the same build that has a full symbol table: the binary itself, if it is not stripped. */
export function locateSymbols(files: HeldFiles, elf: ElfFile, path: string, folders: readonly string[]): ElfFile {
  const hasSymbols = ({ sections }: ElfFile): boolean => sections.some(({ type }) => type === SectionType.symtab);
  const id = elf.buildId();
  if (id === null || hasSymbols(elf)) return elf;
  for (const candidate of debugPaths(id, path, elf.debugLink(), folders)) {
    const file = files.open(candidate);
    const debug = file && ElfFile.parse(file.read);
    if (debug && debug.buildId() === id && hasSymbols(debug)) return debug;
    file?.release();
  }
  return elf;
}

function debugPaths(id: string, path: string, link: string | null, symbolFolders: readonly string[]): Set<string> {
  const name = basename(path);
  const names = [...(link ? [basename(link)] : []), `${name}.dbg`, `${name}.debug`, name];
  const roots = [...symbolFolders, '/usr/lib/debug'];
  const beside = path.startsWith('/') ? [dirname(path), join(dirname(path), '.debug')] : [];
  const folders = [...symbolFolders, ...beside, ...roots.map((root) => join(root, dirname(path)))];
  // dotnet-symbol's cache, like any symbol store, files each one under this key.
  const storeKey = join('_.debug', `elf-buildid-sym-${id.padEnd(40, '0')}`, '_.debug');
  return new Set([
    ...roots.map((root) => `${byBuildId(root, id)}.debug`),
    ...folders.flatMap((folder) => names.map((file) => join(folder, file))),
    ...[...symbolFolders, ...debuginfodCaches()].map((folder) => join(folder, id, 'debuginfo')),
    ...[...symbolFolders, join(homedir(), '.dotnet', 'symbolcache')].map((folder) => join(folder, storeKey)),
    perfCacheEntry(id, 'debug'),
  ]);
}
