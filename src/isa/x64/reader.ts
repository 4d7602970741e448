import { createRequire } from 'node:module';
import type * as Iced from 'iced-x86';
import { viewOf } from '../../model/address.ts';
import type { Flow, Operation } from '../../model/operation.ts';
import { type OpenReader, opaqueOperation, type Step, type Use } from '../architecture.ts';
import { remembered, wordSet } from '../spelling.ts';
import { flowOf, spellingOf } from './mnemonics.ts';
import { parseX64 } from './parse.ts';

// Unlike `import`, `require` does not first scan the library's megabyte of script for its exports.
const iced: typeof Iced = createRequire(import.meta.url)('iced-x86');

const ODD = wordSet(`
  in out insb insw insd outsb outsw outsd retf iret iretd iretq int int1 enter xlatb loop loope loopne cmc lodsb lodsd
  scasd sldt str lldt ltr verr verw lar lsl fiadd fimul ficom ficomp fisub fisubr fidiv fidivr fbld fbstp`);

/** What all instructions of one encoding share. Asking the library once for each spares most calls into it. */
interface Form {
  mnemonic: string;
  flow: Flow;
  kind: Step['kind'];
  /** Its use of an address without a memory operand, with one relative to rip, and with any other. */
  plain: Use;
  relative: Use;
  based: Use;
  hasImmediate: boolean;
}

const forms: Form[] = [];
const current = new iced.Instruction();
let formatter: Iced.FastFormatter | undefined;

function formOf(code: Iced.Code): Form {
  const mnemonic = iced.Mnemonic[current.mnemonic]!.toLowerCase();
  // Such as `VEX_Vpand_ymm_ymm_ymmm256` or `Mov_r64_imm64`.
  const name = iced.Code[code]!;
  const flow = flowOf(mnemonic);
  const odd = ODD.has(mnemonic) || /_m16(16|32|64)|Sreg/.test(name);
  const padding = /^(nop|int3|hlt)$/.test(mnemonic);
  const kind = code === iced.Code.INVALID ? 'invalid' : odd ? 'odd' : padding ? 'padding' : 'plain';
  const form: Form = {
    mnemonic: spellingOf(mnemonic).mnemonic,
    flow,
    kind,
    plain: 'none',
    relative: 'none',
    based: 'none',
    hasImmediate: true,
  };
  if (/_rel(8|32)/.test(name)) return { ...form, plain: 'target' };
  if (flow === 'call' || flow === 'jump') return { ...form, relative: 'cell', based: 'indirect', hasImmediate: false };
  if (name === 'Lea_r64_m') return { ...form, relative: 'address', hasImmediate: false };
  if (name === 'Mov_r64_rm64') return { ...form, relative: 'literal', hasImmediate: false };
  if (/^Mov_(r64_imm64|RAX_moffs64|r32_imm32|rm64_imm32)$/.test(name)) return { ...form, plain: 'pointer' };
  const vectorLoad = /_[xyz]mm/.test(name) && /_(?:[xyz]mm|k|r\d\d)\w*_(?:[xyz]mm|r\d*)?m\d/.test(name);
  if (vectorLoad) return { ...form, relative: 'constant', based: /m(128|256|512)/.test(name) ? 'vector-load' : 'none' };
  return /^F(ld|add|subr?|mul|divr?|comp?)_m\d\dfp$/.test(name) ? { ...form, relative: 'constant' } : form;
}

/** The library's other formatters drop the upper half of a 64-bit immediate. */
function newFormatter(): Iced.FastFormatter {
  const created = new iced.FastFormatter();
  created.alwaysShowMemorySize = true;
  created.ripRelativeAddresses = true;
  created.useHexPrefix = true;
  return created;
}

/** The text of the current instruction, as the parser reads it. */
function currentText(): string {
  formatter ??= newFormatter();
  const text = formatter.format(current).replace(/(fpuenv|fpustate|mem)\d+ ptr /, '');
  if (!text.includes(' bcst ')) return text;
  // The registers of a narrowing conversion do not tell how many elements it broadcasts to.
  const [, vectorBits, elementBits] = /m(\d+)b(\d+)/.exec(iced.Code[current.code]!)!;
  return text.replace(']', `]{1to${Number(vectorBits) / Number(elementBits)}}`);
}

/** V8 loads a repeated 64-bit constant from the middle of the first `movabs` that has it, which is no data. */
function isImmediateAt(bytes: Uint8Array, offset: number): boolean {
  return (bytes[offset - 2]! & 0xfe) === 0x48 && (bytes[offset - 1]! & 0xf8) === 0xb8;
}

const parsedText = remembered(parseX64);

export const openX64Reader: OpenReader = (bytes, address) => {
  const decoder = new iced.Decoder(64, bytes, iced.DecoderOptions.None);
  const view = viewOf(bytes);
  let position = 0;

  function step(offset: number): Step {
    if (offset !== position) decoder.position = offset;
    decoder.decodeOut(current);
    const { code, length } = current;
    position = offset + length;
    forms[code] ??= formOf(code);
    const form = forms[code];
    const result: Step = { length, flow: form.flow, kind: form.kind, use: form.plain, at: 0, bytes: 0 };
    // Zeros decode as `add [rax], al`, and small numbers as other additions to a byte.
    if (bytes[offset] === 0 && bytes[offset + 1]! < 0x40) result.kind = 'odd';
    if (form.plain === 'target') {
      result.at = position + (length < 5 ? view.getInt8(position - 1) : view.getInt32(position - 4, true));
    } else if (form.relative !== 'none' && current.isIpRelMemoryOperand) {
      result.use = form.relative;
      result.at =
        position +
        (form.hasImmediate
          ? Number(BigInt.asIntN(32, current.memoryDisplacement - current.nextIP))
          : view.getInt32(position - 4, true));
      result.bytes = form.hasImmediate ? iced.MemorySizeExt.size(current.memorySize) : 8;
      if (result.use === 'literal' && isImmediateAt(bytes, result.at)) result.use = 'pointer';
    } else if (form.based === 'indirect' || (form.based !== 'none' && current.memoryBase !== iced.Register.None)) {
      result.use = form.based;
    }
    return result;
  }

  function operation(offset: number): Operation {
    const { flow, kind, use, at } = step(offset);
    if (kind === 'invalid') return opaqueOperation('(bad)', '', 'trap');
    if (use === 'target') {
      const operands = [{ kind: 'address', address: address + at } as const];
      return { mnemonic: forms[current.code]!.mnemonic, prefixes: [], operands, flow, vectorBytes: 0 };
    }
    const text = currentText();
    const parsed = parsedText(text);
    if (parsed) return parsed;
    const [mnemonic, ...rest] = text.split(' ');
    return opaqueOperation(mnemonic!, rest.join(' '), flow);
  }

  return { step, operation, close: () => decoder.free() };
};
