import type { ConstantPool } from './constant-pool.ts';
import { attempt } from './memory.ts';
import { className, type JavaMethod } from './names.ts';

export interface Bytecode {
  /** `getfield data` */
  text: string;
  /** The method that it invokes, as declared. */
  callee: JavaMethod | null;
}

/** The interpreter rewrites bytecodes in place, to faster ones of its own. */
const REWRITTEN: [RegExp, string][] = [
  [/^(?:fast_.|nofast_)((?:get|put)field)$/, '$1'],
  [/^(fast_.access_0|(no)?fast_aload_0)$/, 'aload_0'],
  [/^(fast_icaload|(no)?fast_iload2?)$/, 'iload'],
  [/^(fast_invokevfinal|invokehandle)$/, 'invokevirtual'],
  [/^fast_(linear|binary)switch$/, 'lookupswitch'],
  [/^fast_a(ldc(_w)?)$/, '$1'],
  [/^return_register_finalizer$/, 'return'],
];
const TAKES_FIELD = /^(get|put)(field|static)$/;
const TAKES_CLASS = /^(new|anewarray|multianewarray|checkcast|instanceof)$/;

/** The bytecode that the class file has where the VM has this one. */
export function originalBytecode(name: string): string {
  const rule = REWRITTEN.find(([pattern]) => pattern.test(name));
  return rule ? name.replace(...rule) : name;
}

/** `operands` are the bytes after the opcode. Linked indices are little-endian, and the class file's big-endian. */
export function describeBytecode(name: string, operands: Uint8Array, pool: ConstantPool): Bytecode {
  const [first = 0, second = 0, third = 0, fourth = 0] = operands;
  const linked = first | (second << 8);
  let callee: JavaMethod | null = null;
  const operand = attempt(() => {
    if (TAKES_FIELD.test(name)) return pool.member('Field', linked).name;
    if (TAKES_CLASS.test(name)) return className(pool.classAt((first << 8) | second));
    if (name === 'invokedynamic') {
      // Older versions store the complement.
      const site = linked | (third << 16) | (fourth << 24);
      return pool.member('Indy', site < 0 ? ~site : site).name;
    }
    if (!name.startsWith('invoke')) return null;
    callee = pool.member('Method', linked);
    return `${className(callee.holder)}.${callee.name}`;
  });
  return { text: operand ? `${name} ${operand}` : name, callee };
}
