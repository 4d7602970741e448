import { ElfFile, readerOf } from '../../formats/elf/file.ts';
import type { Address } from '../../model/address.ts';
import type { CodeUnit, Located, Memory } from '../../model/code.ts';
import type { Mapping } from '../../model/events.ts';
import { HeldFiles } from './held-files.ts';
import { KernelCode } from './kernel.ts';
import { type Absence, type Binary, locateBinary, locateSymbols, type NativeOptions, pathOf } from './locate.ts';
import { NativeModule } from './module.ts';
import { symbolNotes } from './notes.ts';

export type { NativeOptions };

interface MappingProcess {
  pid: number;
  memory: Memory | null;
}

/** Names that look like paths, but are anonymous memory, managed assemblies or a runtime's jitdump. */
const NOT_NATIVE = /^\/(\/anon|memfd:|dev\/|SYSV|anon_hugepage)|\.(dll|exe)$|\/jit-\d+\.dump$/;
const FROM_THE_KERNEL = /^\[(vdso|vsyscall|vectors|sigpage|uprobes)\]$/;

/** The native code of every process of a recording. Processes that map the same file share its units. */
export class NativeCode {
  private readonly options: NativeOptions;
  private readonly files = new HeldFiles();
  private readonly kernel: KernelCode;
  private readonly byMapping = new WeakMap<Mapping, NativeModule | null>();
  /** The latest module for each identity of a file. */
  private readonly byFile = new Map<string, NativeModule>();
  private readonly modules: NativeModule[] = [];

  constructor(options: NativeOptions) {
    this.options = options;
    this.kernel = new KernelCode(options.live);
  }

  /** Called for each executable mapping as soon as it is seen, to hold on to a file that may be deleted or replaced. */
  open(mapping: Mapping, process: MappingProcess): void {
    if (this.options.live) this.moduleOf(mapping, process);
  }

  /**
   * Null when the mapping is no native module (anonymous, memfd, a PE/ReadyToRun file); else a unit, unnamed at worst.
   * Also takes kernel and kernel-module mappings.
   */
  find(mapping: Mapping, address: Address): Located | null {
    if (isKernel(mapping)) return this.kernel.find(address, mapping);
    return this.moduleOf(mapping, null)?.find(mapping, address) ?? null;
  }

  /** For a kernel address that no mapping covers, as in a live recording. */
  findKernel(address: Address): Located {
    return this.kernel.find(address, null);
  }

  symbolAddress(mapping: Mapping, symbol: string): Address | null {
    const module = this.moduleOf(mapping, null);
    const bias = module?.bias(mapping) ?? null;
    const address = module?.functions?.addressOf(symbol) ?? null;
    return bias === null || address === null ? null : address + bias;
  }

  /** Given each sampled unit's percentage: which hot libraries lack symbols or were not the recorded ones, and the remedy. */
  notes(percents: ReadonlyMap<CodeUnit, number>): string[] {
    return symbolNotes(
      this.modules.map((module) => ({
        module,
        percent: module.unnamedUnits.reduce((sum, unit) => sum + (percents.get(unit) ?? 0), 0),
      })),
    );
  }

  private moduleOf(mapping: Mapping, process: MappingProcess | null): NativeModule | null {
    let module = this.byMapping.get(mapping);
    if (module === undefined) {
      const path = pathOf(mapping);
      const isNative = FROM_THE_KERNEL.test(path) || (path.startsWith('/') && !NOT_NATIVE.test(path));
      module = isNative ? this.sharedModule(mapping, process) : null;
      if (module?.absence === 'foreign') module = null;
      this.byMapping.set(mapping, module);
    }
    return module;
  }

  private sharedModule(mapping: Mapping, process: MappingProcess | null): NativeModule {
    const path = pathOf(mapping);
    // A 32-bit process has another vDSO.
    const variant = path === '[vdso]' ? mapping.start < 2 ** 32 : mapping.inode;
    const key = `${mapping.buildId ?? variant} ${path}`;
    const known = this.byFile.get(key);
    // While recording, a file may have been overwritten since, or be within reach only through this process.
    if (known && (!process || known.binary?.elf.read(0, 1).length)) return known;
    const binary = this.locate(mapping, process);
    if (known?.absence && typeof binary === 'string') return known;
    const module = new NativeModule(path, binary, (elf) =>
      locateSymbols(this.files, elf, path, this.options.symbolFolders),
    );
    this.byFile.set(key, module);
    this.modules.push(module);
    return module;
  }

  private locate(mapping: Mapping, process: MappingProcess | null): Binary | Absence {
    if (!this.options.live || mapping.path.startsWith('/'))
      return locateBinary(this.files, mapping, process?.pid ?? null, this.options);
    const image = mapping.path === '[vdso]' && process?.memory?.read(mapping.start, mapping.end - mapping.start);
    const elf = image && ElfFile.parse(readerOf(Uint8Array.from(image)));
    return elf ? { elf, file: null } : 'missing';
  }
}

function isKernel({ start, path }: Mapping): boolean {
  return (start < 0 && path !== '[vsyscall]') || /^\[kernel\.kallsyms\]|\.ko(\.\w+)?$/.test(path);
}
