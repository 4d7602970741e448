import type { Register } from '../../model/operation.ts';

const registers = new Map<string, Register>();

function define(name: string, family: string, kind: Register['kind'], bytes: number | null): void {
  registers.set(name, { name, family, kind, bytes });
}

function defineGeneral(...names: string[]): void {
  for (const [index, name] of names.entries()) define(name, names[0]!, 'general', Math.max(1, 8 >> index));
}

for (const x of 'abcd') defineGeneral(`r${x}x`, `e${x}x`, `${x}x`, `${x}l`, `${x}h`);
for (const x of ['si', 'di', 'bp', 'sp']) defineGeneral(`r${x}`, `e${x}`, x, `${x}l`);
for (let n = 0; n < 32; n++) {
  if (n >= 8) {
    defineGeneral(`r${n}`, `r${n}d`, `r${n}w`, `r${n}b`);
    registers.set(`r${n}l`, registers.get(`r${n}b`)!);
  }
  for (const [index, x] of [...'xyz'].entries()) define(`${x}mm${n}`, `zmm${n}`, 'vector', 16 << index);
}
for (let n = 0; n < 8; n++) {
  define(`k${n}`, `k${n}`, 'mask', null);
  define(`mm${n}`, `mm${n}`, 'vector', 8);
  for (const name of [`st${n}`, `tmm${n}`, `cr${n}`, `dr${n}`, `bnd${n}`]) define(name, name, 'other', null);
  registers.set(`st(${n})`, registers.get(`st${n}`)!);
}
registers.set('st', registers.get('st0')!);
for (const name of ['rip', 'eip', 'cr8', 'cs', 'ds', 'es', 'fs', 'gs', 'ss']) define(name, name, 'other', null);

export function registerNamed(name: string): Register | null {
  return registers.get(name) ?? null;
}
