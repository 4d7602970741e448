// Builds the package into dist/, or into the folder given as the first argument.
import { chmodSync, cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const outdir = process.argv[2] ?? 'dist';
rmSync(outdir, { recursive: true, force: true });

await Promise.all([
  // Split, so that each command loads only the code that it runs. All chunks stay in one folder: see `builtFile`.
  build({
    entryPoints: {
      cli: 'src/cli/main.ts',
      index: 'src/index.ts',
      'js-driver': 'src/harnesses/js/driver.ts',
      tracer: 'src/record/ptrace/tracer.ts',
    },
    outdir,
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20',
  }),
  build({
    entryPoints: [
      { in: 'src/viewer/main.tsx', out: 'viewer' },
      { in: 'src/viewer/styles/index.css', out: 'viewer' },
    ],
    outdir,
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2022',
  }),
]);
if (existsSync('assets')) cpSync('assets', join(outdir, 'assets'), { recursive: true });
chmodSync(join(outdir, 'cli.js'), 0o755);
