import { HotasmError } from '../../model/errors.ts';

/** How one side differs from the benchmark as it is. */
export interface Variant {
  git?: string;
  runtime?: string;
  /** A glob that chooses this side's cases. */
  case?: string;
  env: Record<string, string>;
  runtimeFlags: string[];
}

const FORMS = 'git:<ref>, env:<NAME>=<value>, runtime:<path>, arg:<runtime flag> or case:<glob>';

/** Reads one side's `git:main`, `env:DOTNET_TieredPGO=0` and the like. */
export function parseVariants(texts: readonly string[]): Variant {
  const variant: Variant = { env: {}, runtimeFlags: [] };
  for (const text of texts) {
    const [, kind, value = ''] = /^(git|env|runtime|arg|case):(.+)$/s.exec(text) ?? [];
    if (kind === 'arg') {
      variant.runtimeFlags.push(value);
    } else if (kind === 'env') {
      const [, name, setting] = /^([^=]+)=(.*)$/s.exec(value) ?? [];
      if (!name) throw new HotasmError('input', `"${text}" sets no variable. Write env:<NAME>=<value>.`);
      variant.env[name] = setting!;
    } else if (kind === 'git' || kind === 'runtime' || kind === 'case') {
      if (variant[kind]) throw new HotasmError('input', `A side takes one ${kind}: variant. Leave out "${text}".`);
      variant[kind] = value;
    } else {
      throw new HotasmError('input', `"${text}" is not a variant. Write ${FORMS}.`);
    }
  }
  return variant;
}
