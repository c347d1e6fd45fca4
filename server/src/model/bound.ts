import {
  compareIds,
  type Filter,
  fillIn,
  getPath,
  isNumeric,
  isRow,
  type Json,
  type Profile,
  parseTime,
} from '#shared';
import { isLive, type Version } from './log.js';
import type { StreamLog } from './streams/stream-log.js';

/** What a filter tests: one of the source's three clocks, an event's type, or a field of the row. */
export type Subject = 'tick' | 'modified' | 'created' | 'type' | 'field';

/** A filter as one request set it. */
export interface Bound {
  filter: Filter;
  subject: Subject;
  text: string;
  /** A tick, or a time in whole `unit`s of milliseconds. */
  value: number;
  unit: number;
  byDefault: boolean;
  /** Added to a time before it is cut to `unit`s, so that days start at midnight in the API's zone. */
  shift?: number;
  /** The milliseconds that rows' times are rounded down to, where the source knows them more finely. */
  grain?: number;
  /** Whether numbers that are sent as text are compared as numbers. */
  byValue?: boolean;
  /** The test in the request's own words, where it is one clause of a condition. */
  clause?: string;
  /** The names of events, for a test of their type. */
  events?: Profile['events'];
  /** Set where it is a choice between other bounds. */
  anyOf?: Bound[][];
}

export function subjectOf({ field }: Filter, { fields, derived }: Profile): Subject {
  const isNamed = (name: Subject): boolean => [field, derived[field]].includes(`{${name}}`);
  if (isNamed('type')) return 'type';
  return (['tick', 'modified', 'created'] as const).find((name) => fields[name] === field || isNamed(name)) ?? 'field';
}

export const isLower = ({ op }: Filter): boolean => op === 'gt' || op === 'gte';
export const isUpper = ({ op }: Filter): boolean => op === 'lt' || op === 'lte';

/** One bound that a row passes if it passes all the bounds of any one choice. */
export function anyOf(choices: Bound[][], param: string): Bound[] {
  if (choices.length === 1) return choices[0] as Bound[];
  const words = (it: Bound): string => (it.anyOf ? it.text : `${it.filter.field} ${it.filter.op} ${it.text}`);
  const text = choices.map((bounds) => `(${bounds.map(words).join(' and ')})`).join(' or ');
  const filter: Filter = { param, field: choices[0]?.[0]?.filter.field ?? '', op: 'in' };
  return [{ filter, subject: 'field', text, value: 0, unit: 1, byDefault: false, anyOf: choices }];
}

/** The fields that some bounds test. */
export function fieldsOf(bounds: Bound[]): string[] {
  return bounds.flatMap((bound) => (bound.anyOf ? fieldsOf(bound.anyOf.flat()) : bound.filter.field));
}

/** What a feed of events calls a write. The name may hold a field of the row, as in `{row.object}.created`. */
export function typeOf(version: Version, events: Profile['events'], log: StreamLog): Json {
  const op = isLive(version) ? (version.op as 'insert' | 'update') : 'delete';
  return fillIn(events?.[op] ?? op, (name) => getPath({ row: log.rowOf(version) }, name));
}

const DECIMAL = /^-?\d+(\.\d+)?$/;

function againstValue(field: Json | undefined, bound: Bound): number {
  const { filter, text, byValue } = bound;
  const isEquality = filter.op === 'eq' || filter.op === 'ne';
  if (field === undefined || field === null) return isEquality && text === 'null' ? 0 : Number.NaN;
  // A list equals each of its items, and a reference such as a project equals its id, its key and its name.
  if (isEquality && (Array.isArray(field) || isRow(field))) {
    return Object.values(field).some((part) => againstValue(part, bound) === 0) ? 0 : Number.NaN;
  }
  const [own, asked] = [parseTime(field, 'iso'), parseTime(text, filter.format ?? 'iso')];
  if (own !== undefined && asked !== undefined) return own - asked;
  if (typeof field === 'boolean') return compareIds(String(field), text.toLowerCase());
  // A global id such as gid://shop/Order/17 is tested by its number.
  const inId = /^\d+$/.test(text) ? /^gid:.*\/(\d+)$/.exec(String(field))?.[1] : undefined;
  // Many APIs send numbers as text, and still find "1000" greater than "999".
  const isSpelled = byValue && !isEquality && DECIMAL.test(text) && DECIMAL.test(String(field));
  const number = isNumeric(field) || isSpelled ? field : inId;
  if (number === undefined) return compareIds(String(field), text);
  return /^-?\d+$/.test(text) && /^-?\d+$/.test(String(number))
    ? Number(BigInt(String(number)) - BigInt(text))
    : Number(number) - Number(text);
}

/** Below zero where the row's value is less than the bound's. */
export function againstBound(version: Version, bound: Bound, log: StreamLog): number {
  const { filter, subject, text, value, unit, shift = 0, grain = 1, byDefault } = bound;
  if (subject === 'tick') return version.stamp.tick - value;
  if (subject === 'type') {
    const type = String(typeOf(version, bound.events, log));
    return text.endsWith('*') && type.startsWith(text.slice(0, -1)) ? 0 : compareIds(type, text);
  }
  if (subject !== 'field') {
    const { time } = subject === 'created' ? version.born : version.stamp;
    return Math.floor((Math.floor(time / grain) * grain + shift) / unit) - value;
  }
  const field = getPath(log.rowOf(version), filter.field);
  // Samples that lack the field must not all vanish behind a filter that the client never sent.
  return field === undefined && byDefault ? 0 : againstValue(field, bound);
}

export function passes(version: Version, bound: Bound, log: StreamLog): boolean {
  if (bound.anyOf) return bound.anyOf.some((bounds) => bounds.every((it) => passes(version, it, log)));
  const sign = againstBound(version, bound, log);
  const { op } = bound.filter;
  if (op === 'ne') return sign !== 0;
  return sign === 0 ? op !== 'gt' && op !== 'lt' : sign > 0 ? isLower(bound.filter) : sign < 0 && isUpper(bound.filter);
}
