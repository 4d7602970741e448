// Kernel functions by name. Their code cannot be read without privileges, so they get shares but no listings.
import { closeSync, readFileSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { buildIdInNotes } from '../../formats/elf/file.ts';
import { Kallsyms } from '../../formats/elf/kallsyms.ts';
import type { Address } from '../../model/address.ts';
import type { CodeUnit, Located } from '../../model/code.ts';
import type { Mapping } from '../../model/events.ts';
import type { Identity } from '../../model/profile.ts';
import { openRegularFile } from '../shared/files.ts';
import { perfCacheEntry, sameBuild } from './locate.ts';
import { locatedAt, nativeIdentity, unlistedUnit } from './unit.ts';

/** perf names the kernel's mapping after a symbol, and gives that symbol's address as the file offset. */
const KERNEL_IMAGE = /^\[kernel\.kallsyms\](\w*)/;

export class KernelCode {
  private readonly live: boolean;
  private readonly units = new Map<Address | string, CodeUnit>();
  /** `shift` is how far the recorded kernel lay from the table's addresses, which change with each boot. */
  private table: { symbols: Kallsyms; shift: number } | null | undefined;

  constructor(live: boolean) {
    this.live = live;
  }

  find(address: Address, mapping: Mapping | null): Located {
    const isImage = mapping !== null && KERNEL_IMAGE.test(mapping.path);
    if (this.table === undefined && (this.live || isImage))
      this.table = this.live ? liveTable() : recordedTable(mapping!);
    const table = this.live || isImage ? this.table : null;
    const range = table?.symbols.covering(address - table.shift);
    if (!table || !range) {
      const module = mapping && !isImage ? basename(mapping.path).replace(/^\[|\]$|\.ko(\.\w+)?$/g, '') : 'kernel';
      const unit = this.unit(module, () => unlistedUnit(kernelIdentity(`[${module}]`, module)));
      return locatedAt(unit, 0);
    }
    const start = range.start + table.shift;
    const unit = this.unit(start, () => {
      const { name, module } = table.symbols.symbolAt(range.start);
      return unlistedUnit(kernelIdentity(name, module ?? 'kernel'), start, range.size);
    });
    return locatedAt(unit, start);
  }

  private unit(key: Address | string, create: () => CodeUnit): CodeUnit {
    if (!this.units.has(key)) this.units.set(key, create());
    return this.units.get(key)!;
  }
}

function kernelIdentity(name: string, module: string): Identity {
  return { ...nativeIdentity(name, name, 'kernel'), module };
}

function liveTable(): { symbols: Kallsyms; shift: number } | null {
  const symbols = readKallsyms('/proc/kallsyms');
  return symbols && { symbols, shift: 0 };
}

function recordedTable({ path, buildId, fileOffset }: Mapping): { symbols: Kallsyms; shift: number } | null {
  if (buildId === null || fileOffset === 0) return null;
  // perf's copy comes first, as the kernel takes far longer to print its own.
  const symbols =
    readKallsyms(perfCacheEntry(buildId, 'kallsyms')) ??
    (sameBuild(buildId, runningBuildId()) ? readKallsyms('/proc/kallsyms') : null);
  const reference = symbols?.addressOf(KERNEL_IMAGE.exec(path)![1]!) ?? null;
  return symbols && reference !== null ? { symbols, shift: fileOffset - reference } : null;
}

function runningBuildId(): string | null {
  return withFile('/sys/kernel/notes', (descriptor) => buildIdInNotes(readFileSync(descriptor)));
}

function readKallsyms(path: string): Kallsyms | null {
  return withFile(path, (descriptor) => {
    // A user who may not see the addresses gets zeros, which the first lines show.
    const head = Buffer.alloc(4096);
    const start = head.subarray(0, readSync(descriptor, head));
    if (!/^0*[1-9a-f]/m.test(start.toString('latin1'))) return null;
    return new Kallsyms(Buffer.concat([start, readFileSync(descriptor)]));
  });
}

function withFile<T>(path: string, use: (descriptor: number) => T | null): T | null {
  const descriptor = openRegularFile(path);
  if (descriptor === null) return null;
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
