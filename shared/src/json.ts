import { isInteger, isSafeNumber, LosslessNumber, stringify } from 'lossless-json';
import { InputError, messageOf, orUndefined } from './errors.js';

/** A JSON value. An integer that a double cannot hold is a `bigint`, any other such number a `LosslessNumber`. */
export type Json = null | boolean | number | bigint | string | LosslessNumber | Json[] | Row;
export type Row = { [field: string]: Json };

export const MAX_NESTING = 200;

/** A number with 16 digits or a three-digit exponent may not survive a double. */
const RISKY_NUMBER = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;

function byValue(text: string): Json {
  if (isInteger(text)) return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
  return isSafeNumber(text) ? Number(text) : new LosslessNumber(text);
}

function bySpelling(text: string): Json {
  const value = byValue(text);
  return String(value) === text ? value : new LosslessNumber(text);
}

function refuseNesting(value: unknown, depth: number): void {
  if (depth > MAX_NESTING) throw new InputError('too-deep', `JSON is nested more than ${MAX_NESTING} levels deep`);
  for (const key in value as Row) {
    const child = (value as Row)[key];
    if (typeof child === 'object' && child !== null) refuseNesting(child, depth + 1);
  }
}

/** Random, so that no text in a file starts with it. */
const MARK = `#${Math.random()}#`;

/** Where the string that opens at `start` has ended. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); ; end = text.indexOf('"', end + 1)) {
    let escapes = 0;
    while (text[end - 1 - escapes] === '\\') escapes++;
    if (escapes % 2 === 0) return end + 1;
  }
}

/**
 * Puts a marked string in place of each number of valid JSON that `JSON.parse` would change. The library's own parser
 * builds strings a character at a time, which takes some thirty times their size in memory.
 */
function markNumbers(text: string, read: (text: string) => Json): { marked: string; exact: Json[] } {
  const tokens = /"|-?\d[\d.eE+-]*/g;
  const exact: Json[] = [];
  let [marked, copied] = ['', 0];
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0] === '"') {
      tokens.lastIndex = endOfString(text, token.index);
      continue;
    }
    const value = read(token[0]);
    if (typeof value === 'number') continue;
    marked += `${text.slice(copied, token.index)}"${MARK}${exact.push(value) - 1}"`;
    copied = tokens.lastIndex;
  }
  return { marked: marked + text.slice(copied), exact };
}

function withNumbers(value: Json, exact: Json[]): Json {
  if (typeof value === 'string')
    return value.startsWith(MARK) ? (exact[Number(value.slice(MARK.length))] ?? null) : value;
  if (typeof value === 'object')
    for (const key in value) (value as Row)[key] = withNumbers((value as Row)[key] ?? null, exact);
  return value;
}

/** Parses JSON and changes no number's value. With `keepSpelling`, `1.10` also stays `1.10`. */
export function parseJson(text: string, { keepSpelling = false }: { keepSpelling?: boolean } = {}): Json {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new InputError('bad-json', `not valid JSON (${messageOf(cause)})`, { cause });
  }
  // Each level takes two brackets, so a short text cannot be too deep.
  if (typeof value === 'object' && text.length > 2 * MAX_NESTING) refuseNesting(value, 1);
  if (!keepSpelling && !RISKY_NUMBER.test(text)) return value;
  const { marked, exact } = markNumbers(text, keepSpelling ? bySpelling : byValue);
  return exact.length === 0 ? value : withNumbers(JSON.parse(marked), exact);
}

/** The object that a text is, or undefined where it is anything else. */
export function objectIn(text = ''): Row | undefined {
  const value = orUndefined(() => parseJson(text.trim()));
  return isRow(value) ? value : undefined;
}

function isPlain(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  if (value instanceof LosslessNumber) return false;
  // `for…in` would turn each index of an array into text.
  if (Array.isArray(value)) return value.every(isPlain);
  for (const key in value) if (!isPlain((value as Row)[key])) return false;
  return true;
}

export function stringifyJson(value: unknown, indent?: number): string {
  return (isPlain(value) ? JSON.stringify(value, null, indent) : stringify(value, null, indent)) ?? 'null';
}

export function isNumeric(value: unknown): value is number | bigint | LosslessNumber {
  return typeof value === 'number' || typeof value === 'bigint' || value instanceof LosslessNumber;
}

export function isRow(value: unknown): value is Row {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof LosslessNumber);
}
