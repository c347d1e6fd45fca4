import { parse } from 'lossless-json';
import { getPath, InputError, isRow, type Json, messageOf, objectIn, parseJson } from '#shared';
import { type JsonOptions, parseJsonLines } from './json-lines.js';
import { listNames, NO_ROWS, notARow, type Rows, show, unreadable } from './rows.js';

const STRING_OR_BRACKET = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]/g;

function lineAt(text: string, offset: number): string {
  return `line ${text.slice(0, offset).split(/\r\n?|\n/).length}`;
}

/** Where the nth object that stands directly inside the brackets `within` begins. */
function offsetOfObject(text: string, within: string, nth: number): number {
  let open = '';
  let seen = 0;
  for (const { 0: token, index } of text.matchAll(STRING_OR_BRACKET)) {
    if (token === '{' && open === within && seen++ === nth) return index;
    if (token === '{' || token === '[') open += token;
    else if (token === '}' || token === ']') open = open.slice(0, -1);
  }
  return 0;
}

/** `JSON.parse` often gives no position, so a second parser is asked for it. */
function syntaxError(text: string, name: string, error: unknown): InputError {
  try {
    parse(text, null, { onDuplicateKey: () => undefined });
  } catch (located) {
    const [, problem, offset] = /^(.*) at position (\d+)$/s.exec(messageOf(located)) ?? [];
    if (problem) return unreadable(name, lineAt(text, Number(offset)), `not valid JSON (${problem})`);
  }
  return new InputError('bad-data', `${name}: ${messageOf(error)}.`);
}

function rowsOfList(list: Json[], text: string, name: string, within: string): Rows {
  const odd = list.findIndex((item) => !isRow(item));
  if (odd >= 0) throw notARow(name, `item ${odd + 1}`, list[odd] ?? null, list.some(isRow));
  return {
    rows: list.filter(isRow),
    placeOf: (index) => `${lineAt(text, offsetOfObject(text, within, index))} (item ${index + 1})`,
  };
}

function rowsIn(value: Json, text: string, name: string, idColumn: string): Rows {
  if (Array.isArray(value)) return rowsOfList(value, text, name, '[');
  if (!isRow(value)) throw unreadable(name, 'line 1', `expected a JSON array of rows, but got ${show(value)}`);
  if (getPath(value, idColumn) !== undefined) return { rows: [value], placeOf: () => 'line 1' };
  const members = Object.values(value);
  const lists = members.filter((member) => Array.isArray(member));
  const [list, rival] = lists.length > 1 ? lists.filter((candidate) => candidate.some(isRow)) : lists;
  if (lists.length > 0 && !rival) return rowsOfList(list ?? [], text, name, '{[');
  if (members.every(isRow)) return { rows: members, placeOf: (index) => `key "${Object.keys(value)[index]}"` };
  const found = `an object with no "${idColumn}" and the keys ${listNames(Object.keys(value))}`;
  throw unreadable(name, 'line 1', `expected a JSON array of rows, or an object that holds one, but got ${found}`);
}

/** Reads an array of rows, an object that holds one such array, an object of rows by key, one row, or JSON Lines. */
export function parseJsonRows(text: string, name: string, idColumn = 'id', options: JsonOptions = {}): Rows {
  if (text.trim() === '') return NO_ROWS;
  let value: Json;
  try {
    value = parseJson(text, options);
  } catch (error) {
    if (objectIn(/\S.*/.exec(text)?.[0] ?? '')) return parseJsonLines(text, name, options);
    throw syntaxError(text, name, error);
  }
  return rowsIn(value, text, name, idColumn);
}
