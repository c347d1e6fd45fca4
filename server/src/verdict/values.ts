import { compareNumber, isNumber } from 'lossless-json';
import { isNumeric, type Json, orUndefined, parseJson, parseTime } from '#shared';

const TRUE = /^(true|t|1)$/i;
const FALSE = /^(false|f|0)$/i;

/** Whether a tombstone column is set: to true, to a time of deletion, or the like. */
export function isSet(value: Json | undefined): boolean {
  return value !== undefined && value !== null && !/^(false|f|0|no?|)$/i.test(String(value));
}

/** As `isSet`, for a column that nobody has said is a tombstone. Any word but a yes is then data. */
export function saysDeleted(value: Json | undefined): boolean {
  return isSet(value) && (/^(true|t|y|yes|[\d.]+)$/i.test(String(value)) || parseTime(value, 'iso') !== undefined);
}

/** A column that has no type for a nested value holds it as JSON text. */
export function unpacked<Value extends Json | undefined>(value: Value): Value | Json {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  return orUndefined(() => parseJson(value)) ?? value;
}

function sameNumber(a: string, b: string): boolean {
  return a === b || (isNumber(a) && isNumber(b) && compareNumber(a, b) === 0);
}

/** A decimal number times ten to the power of `digits`, with no rounding above the last of them. */
function scaled(text: string, digits: number): bigint | undefined {
  const [, whole, fraction = ''] = /^(-?\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  return whole === undefined ? undefined : BigInt(whole + fraction.padEnd(digits, '0').slice(0, digits));
}

/** An ISO time in picoseconds since the epoch. `Date` would drop what is finer than a millisecond. */
function instantOf(value: Json): bigint | undefined {
  if (typeof value !== 'string') return undefined;
  const [fraction = ''] = /\.\d+/.exec(value) ?? [];
  const seconds = parseTime(value.replace(fraction, ''), 'iso');
  if (seconds === undefined || parseTime(value, 'iso') === undefined) return undefined;
  return BigInt(seconds) * 10n ** 9n + (scaled(`0${fraction}`, 12) as bigint);
}

/** No format has a type for instants, so two spellings of one are equal everywhere: ISO, or epoch seconds or milliseconds. */
function sameInstant(expected: Json, actual: Json): boolean {
  const [own, held] = [instantOf(expected), instantOf(actual)];
  if (own !== undefined && held !== undefined) return own === held;
  const epoch = String(own === undefined ? expected : actual);
  return (own ?? held) !== undefined && [scaled(epoch, 12), scaled(epoch, 9)].includes(own ?? held);
}

/** A fraction with more digits than a double holds may be kept as the nearest double. An integer must be exact. */
function sameQuantity(expected: Json, actual: Json): boolean {
  const [own, held] = [String(expected), String(actual)];
  return sameNumber(own, held) || (/\.\d*[1-9]/.test(own) && isNumber(held) && Number(own) === Number(held));
}

/** Compares values that are neither objects nor arrays. */
export function sameScalar(expected: Json, actual: Json, untyped: boolean): boolean {
  if (expected === actual) return true;
  if (expected === null || actual === null) return untyped && expected === '';
  if (isNumeric(expected) && (isNumeric(actual) || untyped) && sameQuantity(expected, actual)) return true;
  if (untyped && typeof expected === 'boolean') return (expected ? TRUE : FALSE).test(String(actual));
  // Text such as "19.90" may come back from a numeric column as 19.9. "007" is no number, so 7 is not it.
  if (untyped && typeof expected === 'string' && typeof actual !== 'string') {
    if (expected === String(actual) || sameNumber(expected, String(actual))) return true;
  }
  return sameInstant(expected, actual);
}
