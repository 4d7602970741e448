import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'vitest';

const folder = join(import.meta.dirname, '../../schema');

/** The published schemas allow further fields. Here they do not, so that an undocumented one fails. */
const closed = (_key, value) =>
  value?.properties && value.required ? { additionalProperties: false, ...value } : value;

const ajv = new Ajv2020({ allowUnionTypes: true, allErrors: true });
for (const file of readdirSync(folder)) ajv.addSchema(JSON.parse(readFileSync(join(folder, file), 'utf8'), closed));

/** `name` is `report` or `comparison`. */
export function expectValid(name: string, json: unknown) {
  const validate = ajv.getSchema(`${name}.schema.json`);
  validate(json);
  expect(validate.errors?.slice(0, 5) ?? []).toEqual([]);
}
