import { existsSync, readFileSync } from 'node:fs';
import Database from 'libsql';
import { compareIds, parseJson } from '#shared';

export const byId = (rows) => rows.toSorted((a, b) => compareIds(a.id, b.id));

export function parseLines(text) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => parseJson(line));
}

export function query(file, sql) {
  const database = new Database(file);
  const exact = (value) => (typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value);
  const rows = database.prepare(sql).safeIntegers().all();
  database.close();
  return rows.map((row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, exact(value)])));
}

/** The live rows of a .jsonl or .sqlite output, by id. */
export function heldIn(file) {
  if (!existsSync(file)) return [];
  if (file.endsWith('.sqlite')) return byId(query(file, 'SELECT * FROM records'));
  const last = new Map(parseLines(readFileSync(file, 'utf8')).map((row) => [row.id, row]));
  return byId([...last.values()].filter((row) => row.deleted !== true));
}
