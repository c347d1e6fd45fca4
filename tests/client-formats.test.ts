import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { jsonlStore, publisherStore, sqliteStore, sync } from 'syncproof/client';
import { expect, test } from 'vitest';
import { ROOT, scratch } from './support/cli.js';
import { page, scripted } from './support/fake-source.js';
import { heldIn } from './support/held.js';

const STORES = {
  'records.jsonl': jsonlStore,
  'records.sqlite': sqliteStore,
  'publisher.marker': (markerFile) => publisherStore({ markerFile, publish() {} }),
};

/** Each store there holds the rows a and b, and the cursor `after-b`. */
function stored(name) {
  const dir = scratch();
  cpSync(join(ROOT, 'tests/formats/client-1'), dir, { recursive: true });
  const transport = scripted(page(['c'], 'after-c'));
  const file = join(dir, name);
  return { file, transport, resume: () => sync({ url: 'http://source.test', transport, store: STORES[name](file) }) };
}

const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));

test.each(Object.keys(STORES))('a version 1 %s resumes', async (name) => {
  const { file, transport, resume } = stored(name);
  await resume();
  expect(transport.sent('cursor')).toEqual(['after-b']);
  if (name.startsWith('records')) expect(heldIn(file).map(({ id }) => id)).toEqual(['a', 'b', 'c']);
});

test.each([
  ['records.jsonl', (file) => edit(`${file}.marker`, '"version":1', '"version":2')],
  ['records.sqlite', (file) => new Database(file).exec('UPDATE syncproof_marker SET version = 2')],
  ['publisher.marker', (file) => edit(file, '"version":1', '"version":2')],
])('a version 2 %s is refused', async (name, upgrade) => {
  const { file, resume } = stored(name);
  upgrade(file);
  await expect(resume()).rejects.toThrow('has version 2, and this syncproof reads version 1');
});

test('a damaged marker is refused', async () => {
  const { file, resume } = stored('records.jsonl');
  edit(`${file}.marker`, '{', '');
  await expect(resume()).rejects.toThrow('records.jsonl.marker is damaged');
});
