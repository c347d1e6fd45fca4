import { isInteger, isSafeNumber, LosslessNumber, parse, stringify } from 'lossless-json';
import { InputError, messageOf } from './errors.js';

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

/** Parses JSON and changes no number's value. With `keepSpelling`, `1.10` also stays `1.10`. */
export function parseJson(text: string, { keepSpelling = false }: { keepSpelling?: boolean } = {}): Json {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new InputError('bad-json', `not valid JSON (${messageOf(cause)})`, { cause });
  }
  if (typeof value === 'object') refuseNesting(value, 1);
  if (!keepSpelling && !RISKY_NUMBER.test(text)) return value;
  return parse(text, null, {
    parseNumber: keepSpelling ? bySpelling : byValue,
    onDuplicateKey: ({ newValue }) => newValue,
  }) as Json;
}

function isPlain(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  if (value instanceof LosslessNumber) return false;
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
