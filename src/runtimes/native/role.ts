import type { CodeRole } from '../../model/profile.ts';

const VIRTUAL_MACHINE = /^(lib)?(jvm|coreclr|clrjit|clrgc(exp)?|node(js)?)(\.(so(\.\d+)*|dll|dylib|exe))?$/i;
const LIBRARY = /\.(so(\.[\d.]+)?|dll|dylib)$|^\[(vdso|vsyscall|vectors)/i;
const KERNEL = /^\[?kernel\b|^vmlinu[xz]|\.ko(\.\w+)?$|^ntoskrnl\.exe$/i;

/** Whose code a native module is, by its file name. A program that is not a virtual machine is the user's. */
export function moduleRole(fileName: string): CodeRole {
  if (VIRTUAL_MACHINE.test(fileName)) return 'runtime';
  if (KERNEL.test(fileName)) return 'kernel';
  return LIBRARY.test(fileName) ? 'library' : 'user';
}
