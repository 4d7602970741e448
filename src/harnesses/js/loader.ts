// Module hooks that let a benchmark be TypeScript. Each file is compiled by itself, since bundling would turn its
// top-level constants into variables, for which V8 generates other code. JavaScript files load untouched.
import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import type { LoadHook, ResolveHook } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { BuildFailure } from 'esbuild';
import { digest } from '../cache.ts';

const NEEDS_COMPILING = /^file:.*\.([cm]?ts|[jt]sx)$/;

let folder = '';
/** A compiled file runs under its own URL, where its source map can be found, but imports from where it came. */
const originals = new Map<string, string>();

export function initialize(privateFolder: string): void {
  folder = privateFolder;
}

/** Resolves as TypeScript does: without an extension, `.js` for `.ts`, and through tsconfig's `paths`. */
async function resolveLikeTypeScript(specifier: string, importer: string): Promise<string | null> {
  const { build } = await import('esbuild');
  const kind = 'import-statement';
  let path = '';
  await build({
    stdin: { contents: '' },
    write: false,
    platform: 'node',
    plugins: [
      {
        name: 'resolve',
        setup: (plugin) =>
          plugin.onStart(async () => {
            ({ path } = await plugin.resolve(specifier, { kind, importer, resolveDir: dirname(importer) }));
          }),
      },
    ],
  });
  return path ? pathToFileURL(path).href : null;
}

export const resolve: ResolveHook = async (specifier, context, next) => {
  const parentURL = originals.get(context.parentURL ?? '') ?? context.parentURL;
  let resolved: Awaited<ReturnType<ResolveHook>>;
  try {
    resolved = await next(specifier, { ...context, parentURL });
  } catch (error) {
    const url = parentURL?.startsWith('file:') && (await resolveLikeTypeScript(specifier, fileURLToPath(parentURL)));
    if (!url) throw error;
    resolved = { url, shortCircuit: true };
  }
  const isBareJson = resolved.url.endsWith('.json') && NEEDS_COMPILING.test(parentURL ?? '');
  return isBareJson ? { ...resolved, importAttributes: { type: 'json' } } : resolved;
};

export const load: LoadHook = async (url, context, next) => {
  if (!NEEDS_COMPILING.test(url)) return next(url, context);
  const { build, formatMessages } = await import('esbuild');
  const path = fileURLToPath(url);
  const outfile = join(folder, digest([path]), basename(path));
  // It becomes an ES module in another folder, although it may have been written for a CommonJS project.
  const [here, filename, directory] = [url, path, dirname(path)].map((text) => JSON.stringify(text));
  const { outputFiles } = await build({
    entryPoints: [path],
    outfile,
    write: false,
    format: 'esm',
    target: `node${process.versions.node}`,
    sourcemap: 'inline',
    logLevel: 'silent',
    banner: {
      js: `import { createRequire as hotasmRequireFor } from 'node:module'; const hotasmRequire = hotasmRequireFor(${here});`,
    },
    define: {
      'import.meta.url': here!,
      'import.meta.filename': filename!,
      'import.meta.dirname': directory!,
      __filename: filename!,
      __dirname: directory!,
      require: 'hotasmRequire',
    },
  }).catch(async ({ errors }: BuildFailure) => {
    const stack = (await formatMessages(errors, { kind: 'error', color: false })).join('');
    throw Object.assign(new Error(stack), { name: 'CompileError' });
  });
  const source = outputFiles[0]!.text;
  // Worker threads and other processes of the benchmark may compile the same file at once.
  const draft = join(folder, randomUUID());
  writeFileSync(draft, source);
  mkdirSync(dirname(outfile), { recursive: true });
  renameSync(draft, outfile);
  const responseURL = pathToFileURL(outfile).href;
  originals.set(responseURL, url);
  return { format: 'module', source, responseURL, shortCircuit: true };
};
