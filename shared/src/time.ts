import type { DateTime } from 'luxon';
import { isNumeric, type Json } from './json.js';
import { loadLibrary } from './platform.js';

/**
 * A name, text around `{s}` or `{ms}` such as `/Date({ms})/`, or a Luxon pattern such as `yyyy/MM/dd HH:mm`.
 * Of several joined by `|`, any is read and the first is written.
 */
export type TimeFormat = 'iso' | 'epoch-s' | 'epoch-ms' | 'rfc2822' | 'http' | (string & {});

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export const PRECISION_MS = { ms: 1, s: 1000, minute: 60_000, day: DAY };
export type Precision = keyof typeof PRECISION_MS;

const NAMES = ['iso', 'epoch-s', 'epoch-ms', 'rfc2822', 'http'];
const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;
const AROUND_EPOCH = /^(.*)\{(s|ms)\}(.*)$/;

/** Most APIs need neither patterns nor zones, and should not wait for the library to load. */
let library: typeof DateTime | undefined;
function luxon(): typeof DateTime {
  library ??= (loadLibrary('luxon') as typeof import('luxon')).DateTime;
  return library;
}

const inZone = (ms: number, zone: string): DateTime => luxon().fromMillis(ms, { zone, locale: 'en-US' });

export const isTimeFormat = (format: string): boolean =>
  format
    .split('|')
    .every((it) => it === 'relative' || NAMES.includes(it) || AROUND_EPOCH.test(it) || it.includes('yy'));

/** The platform's list is much quicker to ask, but has no aliases or offsets. */
export const isZone = (zone: string): boolean =>
  zone === 'UTC' || Intl.supportedValuesOf('timeZone').includes(zone) || inZone(0, zone).isValid;

/** The finest that a format can show. */
export function precisionOf(format: TimeFormat): Precision {
  const [first = ''] = format.split('|');
  if (first === 'iso' || first === 'epoch-ms' || /\{ms\}|SSS/.test(first)) return 'ms';
  if (NAMES.includes(first) || /\{s\}|ss/.test(first)) return 's';
  return first.includes('mm') ? 'minute' : 'day';
}

/** Rounds down. A day starts at midnight in `zone`. */
export function cutTime(ms: number, precision: Precision, zone = 'UTC'): number {
  if (precision === 'day' && zone !== 'UTC') return inZone(ms, zone).startOf('day').toMillis();
  return Math.floor(ms / PRECISION_MS[precision]) * PRECISION_MS[precision];
}

function parseEpoch(text: string, unit: number): number {
  return /^-?\d+(\.\d+)?$/.test(text) ? Math.round(Number(text) * unit) : Number.NaN;
}

function parseIso(text: string, zone: string): number {
  const [, date, minutes = '00:00', seconds = ':00', own] = ISO.exec(text) ?? [];
  // `Date` would roll 30 February over into March.
  if (!date || new Date(date).getUTCDate() !== Number(date.slice(8))) return Number.NaN;
  const local = `${date}T${minutes}${seconds}`;
  if (!own && zone !== 'UTC') return luxon().fromISO(local, { zone }).toMillis();
  return Date.parse(local + (own && /^[+-]/.test(own) ? `${own.slice(0, 3)}:${own[3] ? own.slice(-2) : '00'}` : 'Z'));
}

function parseAs(text: string, format: string, zone: string): number {
  if (format === 'iso') return parseIso(text, zone);
  if (format === 'epoch-s' || format === 'epoch-ms') return parseEpoch(text, format === 'epoch-s' ? 1000 : 1);
  if (format === 'rfc2822') return luxon().fromRFC2822(text).toMillis();
  if (format === 'http') return luxon().fromHTTP(text).toMillis();
  const [, before, unit, after = ''] = AROUND_EPOCH.exec(format) ?? [];
  if (before === undefined) return luxon().fromFormat(text, format, { zone, locale: 'en-US' }).toMillis();
  if (!text.startsWith(before) || !text.endsWith(after)) return Number.NaN;
  return parseEpoch(text.slice(before.length, text.length - after.length), unit === 's' ? 1000 : 1);
}

/** An instant in milliseconds, or undefined where `value` is not one in that format. A time with no zone is in `zone`. */
export function parseTime(value: Json | undefined, format: TimeFormat, zone = 'UTC'): number | undefined {
  if (typeof value !== 'string' && !isNumeric(value)) return undefined;
  for (const one of format.split('|')) {
    const ms = parseAs(String(value), one, zone);
    if (!Number.isNaN(ms)) return ms;
  }
  return undefined;
}

export function formatTime(time: number, formats: TimeFormat, precision: Precision, zone = 'UTC'): string | number {
  const [format = 'iso'] = formats.split('|');
  const ms = cutTime(time, precision, zone);
  if (format === 'epoch-s') return Math.floor(ms / 1000);
  if (format === 'epoch-ms') return ms;
  if (format === 'http') return new Date(ms).toUTCString();
  if (format === 'rfc2822') return inZone(ms, zone).toRFC2822() as string;
  if (format === 'iso') {
    const text = zone === 'UTC' ? new Date(ms).toISOString() : (inZone(ms, zone).toISO() as string);
    return precision === 's' ? text.replace('.000', '') : text;
  }
  const [, before, unit, after] = AROUND_EPOCH.exec(format) ?? [];
  if (before === undefined) return inZone(ms, zone).toFormat(format);
  return `${before}${unit === 's' ? Math.floor(ms / 1000) : ms}${after}`;
}
