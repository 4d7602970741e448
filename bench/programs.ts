// The programs to profile: our own small loops, and real compilers with thousands of warm functions.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, input, repository, run, toolchains } from './measure.ts';

const SPLIT = join(repository, 'test/live/programs/split');
export const NO_BUILD_SERVERS = ['--disable-build-servers', '-p:UseSharedCompilation=false'];

/** A round takes about 50 µs. */
export function nodeLoop(rounds: number): Command {
  return ['node', join(SPLIT, 'split.mjs'), `${rounds}`];
}

export function cLoop(rounds: number): Command {
  const folder = input('c-loop', (cwd) => run(['gcc', '-O2', '-o', 'split', join(SPLIT, 'split.c')], { cwd }));
  return [join(folder, 'split'), `${rounds}`];
}

function dotnetProject(): string {
  return input('dotnet-loop', (cwd) => {
    cpSync(SPLIT, cwd, { recursive: true });
    run(['dotnet', 'build', '-c', 'Release', '-o', 'out', ...NO_BUILD_SERVERS], { cwd });
  });
}

export function dotnetLoop(rounds: number): Command {
  return ['dotnet', join(dotnetProject(), 'out/Split.dll'), `${rounds}`];
}

/** MSBuild and the C# compiler, each in its own process. */
export function dotnetBuild(): Command {
  return ['dotnet', 'build', join(dotnetProject(), 'Split.csproj'), '--no-incremental', ...NO_BUILD_SERVERS];
}

/** TypeScript 5, which is written in JavaScript, checks its own and the browser's declarations, and lowers a script. */
export function typescriptCompiler(): Command {
  const folder = input('typescript', (cwd) => run(['npm', 'install', '--prefix', cwd, 'typescript@5.9'], { cwd }));
  const [tsc, ...sources] = ['tsc.js', 'typescript.d.ts', '_tsserver.js'].map((name) =>
    join(folder, 'node_modules/typescript/lib', name),
  );
  return ['node', tsc!, '--allowJs', '--target', 'es2017', '--typeRoots', 'none', '--outDir', 'lowered', ...sources];
}

/** javac compiles the JDK's own HTTP client. */
export function javac(): Command {
  const jdk = join(toolchains, 'jdk21');
  const folder = input('jdk-source', (cwd) => {
    run([join(jdk, 'bin/jar'), 'xf', join(jdk, 'lib/jvm/lib/src.zip'), 'java.net.http'], { cwd });
  });
  return [join(jdk, 'bin/javac'), '-nowarn', '-d', 'classes', '--module-source-path', folder, '-m', 'java.net.http'];
}

/** Runs a script's `step` again and again, until its process has used the given CPU time. */
function repeated(script: string, seconds: number, ...words: string[]): Command {
  const loop = `while (process.cpuUsage().user + process.cpuUsage().system < ${seconds}e6) step();`;
  return ['node', '-e', script + loop, ...words];
}

/** Keeps a few hundred functions warm, and makes garbage, as a server does. */
export function busyServer(seconds: number): Command {
  const script = `
    const data = Array.from({ length: 2000 }, (_, id) => ({ id, name: 'item ' + (id * 7919) % 2000, tags: [id, id + 1] }));
    function step() {
      const copy = JSON.parse(JSON.stringify(data)).sort((a, b) => a.name.localeCompare(b.name));
      util.inspect(copy.filter(({ name }) => /[13]7$/.test(name)));
      assert.deepStrictEqual(structuredClone(copy), copy);
    }`;
  return repeated(script, seconds);
}

/** Thousands of warm functions, in deep stacks that seldom repeat. */
export function busyCompiler(seconds: number): Command {
  const script = `
    const [tsc, ...words] = process.argv.slice(1);
    const ts = require(tsc.replace('tsc.js', 'typescript.js'));
    const { fileNames, options } = ts.parseCommandLine(words);
    function step() {
      const program = ts.createProgram(fileNames, options);
      ts.getPreEmitDiagnostics(program);
      program.emit(undefined, () => {});
    }`;
  return repeated(script, seconds, ...typescriptCompiler().slice(1));
}
