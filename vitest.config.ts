import { defineConfig } from 'vitest/config';

const globalSetup = ['test/support/build-once.ts'];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/live/**', 'test/corpus/**'],
          testTimeout: 60_000,
          globalSetup,
        },
      },
      {
        // Live tests sample real programs, so they run one file at a time and after the rest.
        test: {
          name: 'live',
          include: ['test/live/**/*.test.ts'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
          fileParallelism: false,
          // A shared machine can starve a program, and a JIT does not compile the same things in every run.
          retry: process.env.CI ? 2 : 0,
          sequence: { groupOrder: 1 },
          globalSetup,
        },
      },
      { test: { name: 'corpus', include: ['test/corpus/**/*.test.ts'], testTimeout: 120_000, globalSetup } },
    ],
  },
});
