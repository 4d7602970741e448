import { join } from 'node:path';
import { builtFile } from '../../model/built-file.ts';
import type { Built, Harness, PrepareOptions } from '../harness.ts';
import { nameCases, readListing, writeListing } from '../listing.ts';
import { chosenRuntime } from '../tool.ts';
import type { Task } from './driver.ts';
import { readSettings } from './settings.ts';

async function build(path: string, folder: string, options: PrepareOptions): Promise<Built> {
  const harnessArguments = options.harnessArguments ?? [];
  const settings = { full: readSettings(harnessArguments, false), brief: readSettings(harnessArguments, true) };
  const node = options.runtime ? chosenRuntime(options.runtime) : process.execPath;
  const driver = (task: Task): string[] => [
    node,
    ...(options.runtimeFlags ?? []),
    builtFile('js-driver.js'),
    JSON.stringify(task),
  ];
  const listTo = join(folder, 'cases.json');
  await writeListing(path, { command: driver({ path, folder, listTo }) }, listTo, options);
  const listed = readListing(listTo, `${path} exports no function. Each exported function is one benchmark.`);
  return {
    cases: nameCases(listed),
    sourceRoots: [],
    command: ({ index }, { brief }) => ({
      command: driver({ path, folder, index, settings: brief ? settings.brief : settings.full }),
    }),
  };
}

export const harness: Harness = { name: 'hotasm', build };
