import { expect, test } from 'vitest';
import { fuzz, fuzzTimeout } from '../../support/fuzz.ts';
import { BLOCK_BYTES, bodyAt, Replay } from './replay.ts';

test.each(['jdk17-x64', 'jdk25-x64'])(
  'damage to the memory of %s never crashes the reader',
  async (name) => {
    const vm = new Replay(name);
    // Damage goes where methods are read from, and not to the far larger tables and headers that are read first.
    const source = vm.open();
    const touched = new Set<number>();
    const read = vm.read.bind(vm);
    vm.read = (address, length) => {
      touched.add(address - (address % BLOCK_BYTES));
      return read(address, length);
    };
    for (const { address } of vm.methods) bodyAt(source, address);
    vm.read = read;
    const starts = [...touched];
    const intact = Buffer.concat(starts.map((start) => vm.blocks.get(start)));

    let bodies = 0;
    await fuzz([intact], (damaged) => {
      const bytes = Buffer.concat([damaged, intact.subarray(damaged.length)]);
      for (const [index, start] of starts.entries())
        vm.write(start, bytes.subarray(index * BLOCK_BYTES).subarray(0, BLOCK_BYTES));
      const reader = vm.open();
      for (const { address } of vm.methods) bodies += bodyAt(reader, address) ? 1 : 0;
    });
    expect(bodies).toBeGreaterThan(0);
  },
  fuzzTimeout,
);
