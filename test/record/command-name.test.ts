import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandName } from '../../src/record/command-name.ts';
import { scratchFolder } from '../support/cli.ts';

test.each([
  [['/usr/bin/node', '-r', './setup.js', 'app.js', 'secret'], 'node app.js'],
  [['sh', '-c', 'TOKEN=secret node app.js'], 'sh'],
  [['curl', 'https://user:secret@example.sh'], 'curl'],
  [['java', '-cp', 'Classes', 'com.acme.Main', 'Secret'], 'java com.acme.Main'],
  [['java', '-m', 'com.acme/com.acme.Main', 'Secret'], 'java com.acme.Main'],
])('%j is named by its script or main class alone', (command, name) => {
  const cwd = scratchFolder();
  for (const file of ['setup.js', 'app.js']) writeFileSync(join(cwd, file), '');
  expect(commandName(command, cwd)).toBe(name);
});
