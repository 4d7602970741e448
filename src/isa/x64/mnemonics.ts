// The one spelling of each mnemonic, and how AT&T's differ from it.
import type { Flow, Operand } from '../../model/operation.ts';
import { remembered, wordMap, wordSet } from '../spelling.ts';

export const SUFFIX_BYTES: Readonly<Record<string, number>> = { b: 1, w: 2, l: 4, q: 8 };
const VECTOR_SUFFIX_BYTES: Readonly<Record<string, number>> = { x: 16, y: 32, z: 64 };
const FLOAT_SUFFIX_BYTES: Readonly<Record<string, number>> = { s: 4, l: 8, t: 10 };
const X87_INTEGER_SUFFIX_BYTES: Readonly<Record<string, number>> = { s: 2, l: 4, ll: 8, q: 8 };

const CONDITIONS = wordMap('z:e nz:ne c:b nae:b nc:ae nb:ae na:be nbe:a nge:l nl:ge ng:le nle:g pe:p po:np');
const CONDITIONAL = /^(j|set|cmov)(n?(?:[abgl]e?|[ceopsz])|p[eo])$/;

export const ATT_NAMES = wordMap('cbtw:cbw cwtl:cwde cltq:cdqe cwtd:cwd cltd:cdq cqto:cqo lret:retf');
const ALIASES = wordMap(`
  movabs:mov sal:shl wait:fwait xlatb:xlat pushfq:pushf popfq:popf fucompi:fucomip fcompi:fcomip ud2a:ud2
  pcmpestri64:pcmpestriq pcmpestrm64:pcmpestrmq vpcmpestri64:vpcmpestriq vpcmpestrm64:vpcmpestrmq`);

/** The mnemonics that take a size suffix in AT&T syntax, besides conditional moves. */
const SUFFIXED = wordSet(`
  mov movabs add adc sub sbb and or xor cmp test inc dec neg not mul imul div idiv lea push pop call jmp ret leave enter
  nop shl sal shr sar rol ror rcl rcr shld shrd bt bts btr btc bsf bsr bswap xchg xadd cmpxchg popcnt lzcnt tzcnt andn
  bextr blsi blsr blsmsk bzhi mulx pdep pext rorx sarx shlx shrx adcx adox movbe movnti crc32 rdrand rdseed in out
  cvtsi2ss cvtsi2sd vcvtsi2ss vcvtsi2sd vcvtsi2sh vcvtusi2ss vcvtusi2sd vcvtusi2sh cvtss2si cvtsd2si cvttss2si cvttsd2si
  vcvtss2si vcvtsd2si vcvttss2si vcvttsd2si rdfsbase rdgsbase wrfsbase wrgsbase ptwrite xbegin fldenv fnstenv fnsave
  frstor`);
const X87_FLOAT = /^(f(?:ld|stp?|add|subr?|mul|divr?|comp?))([slt])?$/;
const X87_INTEGER = /^(fi(?:ld|st|stt?p|add|subr?|mul|divr?|comp?))(s|ll?|q)?$/;
/** Their register does not tell the size of their memory operand. */
const NARROWING = /^(v?cvtt?(?:pd2(?:ps|ph|u?dq)|u?qq2p[sh]|u?dq2ph|ps2phx|neps2bf16)|vfpclassp[sdh])([xyz])?$/;

const TRAPS = wordSet('int3 ud0 ud1 ud2 hlt');

export interface Spelled {
  mnemonic: string;
  /** What an AT&T suffix says of the memory operand. */
  bytes: number | null;
}

function withoutAttSuffix(word: string): Spelled {
  const extension = /^mov([sz])([bwl])[wlq]$/.exec(word);
  if (extension) return { mnemonic: `mov${extension[1]}x`, bytes: SUFFIX_BYTES[extension[2]!]! };
  for (const [pattern, sizes] of SIZED_FAMILIES) {
    const match = pattern.exec(word);
    if (match) return { mnemonic: match[1]!, bytes: sizes[match[2] ?? ''] ?? null };
  }
  const stem = word.slice(0, -1);
  const bytes = SUFFIX_BYTES[word.at(-1)!];
  const takesSuffix =
    SUFFIXED.has(stem) || (stem.startsWith('cmov') && CONDITIONAL.test(stem) && !CONDITIONAL.test(word));
  return bytes && takesSuffix ? { mnemonic: stem, bytes } : { mnemonic: word, bytes: null };
}

const SIZED_FAMILIES = [
  [X87_FLOAT, FLOAT_SUFFIX_BYTES],
  [X87_INTEGER, X87_INTEGER_SUFFIX_BYTES],
  [NARROWING, VECTOR_SUFFIX_BYTES],
] as const;

/** The suffix with which AT&T syntax tells a memory operand's size. */
export function attSuffix(mnemonic: string, bytes: number): string {
  const family = SIZED_FAMILIES.find(([pattern]) => pattern.test(mnemonic));
  const sizes = family?.[1] ?? (SUFFIXED.has(mnemonic) ? SUFFIX_BYTES : {});
  return Object.keys(sizes).find((suffix) => sizes[suffix] === bytes) ?? '';
}

/** AT&T syntax swaps `fsub` and `fsubr`, and the divisions likewise, unless the destination is the top of the stack. */
export function swapReversedX87(mnemonic: string, operands: readonly Operand[]): string {
  const match = /^(fsub|fdiv)(r?)(p?)$/.exec(mnemonic);
  const [first] = operands;
  if (!match || first?.kind !== 'register' || (first.register.name === 'st0' && !match[3])) return mnemonic;
  return match[1] + (match[2] ? '' : 'r') + match[3];
}

/** No Intel mnemonic reads as another with an AT&T suffix, so the syntax need not be known. */
export const spellingOf = remembered((word): Spelled => {
  const { mnemonic, bytes } = withoutAttSuffix(word);
  const conditional = CONDITIONAL.exec(mnemonic);
  if (conditional) return { mnemonic: conditional[1]! + (CONDITIONS.get(conditional[2]!) ?? conditional[2]), bytes };
  return { mnemonic: ATT_NAMES.get(mnemonic) ?? ALIASES.get(mnemonic) ?? mnemonic, bytes };
});

/** `movq` is a `mov` with a suffix, unless it has a vector register. */
export function canonicalMnemonic(word: string, operands: readonly Operand[]): Spelled {
  const isVector = (operand: Operand): boolean => operand.kind === 'register' && operand.register.kind === 'vector';
  return word === 'movq' && operands.some(isVector) ? { mnemonic: word, bytes: null } : spellingOf(word);
}

export const flowOf = remembered((mnemonic): Flow => {
  if (mnemonic === 'jmp') return 'jump';
  if (mnemonic === 'call') return 'call';
  if (/^(retf?|iret[dq]?|sysretq?)$/.test(mnemonic)) return 'return';
  if (/^(j(n?[eops]|[abgl]e?|[er]cxz)|loop(n?e)?|xbegin)$/.test(mnemonic)) return 'branch';
  return TRAPS.has(mnemonic) ? 'trap' : 'next';
});
