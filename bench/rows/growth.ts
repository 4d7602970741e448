import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Figure,
  hotasm,
  input,
  inTurns,
  median,
  medians,
  memory,
  type Row,
  run,
  scaling,
  withMemory,
} from '../measure.ts';
import { javac } from '../programs.ts';

/** A C program of many equally warm functions. Each `version` of it differs in every one. */
function manyFunctions(count: number, version: number): string {
  const names = Array.from({ length: count }, (_, index) => `f${index}`);
  const step = (index: number): string => `x = x * ${2 * index + 3} + (x >> ${7 + version})`;
  const functions = names.map(
    (name, index) => `unsigned ${name}(unsigned x) { for (int i = 0; i < 20000; i++) ${step(index)}; return x; }`,
  );
  const calls = names.map((name) => `x = ${name}(x);`).join('\n');
  return `${functions.join('\n')}\nint main() { volatile unsigned x = 1; for (int i = 0; i < 40; i++) { ${calls} } }`;
}

function profileOf(count: number, version: number): string {
  const folder = input(`functions-${count}-${version}`, (cwd) => {
    writeFileSync(join(cwd, 'many.c'), manyFunctions(count, version));
    run(['gcc', '-O1', '-fno-inline', '-fno-omit-frame-pointer', '-o', 'many', 'many.c'], { cwd });
    run(hotasm('record', '--', './many'), { cwd });
  });
  return join(folder, 'many.hotasm');
}

/** A JMH log of many benchmarks, each with javac's regions in perfasm's layout. */
function perfasmLog(megabytes: number): string {
  const folder = input(`perfasm-${megabytes}`, (cwd) => {
    run(hotasm('record', '--save', join(cwd, 'javac.hotasm'), '--', ...javac()));
    const { stdout } = run(hotasm('report', 'javac.hotasm', '--format', 'perfasm', '--threshold', '0.02'), { cwd });
    for (let number = 0; number * stdout.length < megabytes * 1e6; number++) {
      const text = `# JMH version: 1.37\n# Benchmark: bench.Case${number}.run\n\n${stdout}\n`;
      appendFileSync(join(cwd, 'log.txt'), text);
    }
  });
  return join(folder, 'log.txt');
}

export const growth: Row = {
  needs: ['gcc'],
  *measure(rounds): Generator<Figure> {
    const [smallLog, largeLog] = [perfasmLog(10), perfasmLog(100)];
    const { small, large } = inTurns(rounds, {
      small: () => withMemory(hotasm('report', smallLog, '--out', 'report.txt')),
      large: () => withMemory(hotasm('report', largeLog, '--out', 'report.txt')),
    });
    const [smallTime, largeTime] = [small, large].map((runs) => median(runs.map(({ seconds }) => seconds)));
    yield scaling('A perfasm log of 100 MB', largeTime!, smallTime!, 11);
    yield memory('A perfasm log of 100 MB', median(large.map(({ megabytes }) => megabytes)), 500);

    const formats = ['text', 'json', 'markdown', 'html', 'perf', 'perfasm', 'folded', 'speedscope', 'pprof'];
    const commands = [...formats.map((format) => ['report', format]), ['diff', 'text'], ['diff', 'html']];
    for (const [command, format] of commands as [string, string][]) {
      const timer = (count: number): (() => number) => {
        const files = (command === 'diff' ? [0, 1] : [0]).map((version) => profileOf(count, version));
        return () => run(hotasm(command, ...files, '--all', '--format', format, '--out', 'out')).seconds;
      };
      const { few, many } = medians(rounds, { few: timer(500), many: timer(5000) });
      yield scaling(`\`${command} --all\` as ${format}, 5,000 functions`, many, few, 12);
    }
  },
};
