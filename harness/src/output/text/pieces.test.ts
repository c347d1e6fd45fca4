import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readFileTable } from '../file.js';

const ROWS = Array.from({ length: 3000 }, (_, id) => ({ id, text: 'é'.repeat(id === 1500 ? 400_000 : 200) }));

function read(lines, end = '\n') {
  const folder = mkdtempSync(join(tmpdir(), 'syncproof-pieces-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'rows.jsonl'), lines.join(end));
  return readFileTable(join(folder, 'rows.jsonl'), 'jsonl');
}

const LINES = ROWS.map((row) => JSON.stringify(row));

test.each(['\n', '\r\n', '\r'])('a file of many pieces with %j gives each row and its line', async (end) => {
  const { rows, placeOf } = await read(['', ...LINES], end);
  expect(rows).toEqual(ROWS);
  expect([placeOf(0), placeOf(2999)]).toEqual(['line 2', 'line 3001']);
});

test('an output that repeats an earlier one shares its rows, but for the piece that differs', async () => {
  const first = await read(LINES);
  const second = await read(LINES.with(2999, '{"id":2999,"text":"other"}'));
  expect(second.rows[0]).toBe(first.rows[0]);
  expect([first.rows[2999], second.rows[2999]]).toEqual([ROWS[2999], { id: 2999, text: 'other' }]);
});

test('a broken row in a late piece is named by its line in the file', async () => {
  await expect(read([...LINES, '7'])).rejects.toMatchObject({
    code: 'bad-row',
    message: expect.stringContaining('line 3001'),
  });
});
