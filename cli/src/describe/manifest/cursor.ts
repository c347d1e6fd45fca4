// What a stream's incremental_sync believes of the API: which field moves, and which parameters bound it.
import { wordsOf } from '#recordings/messages/place.js';
import { DAY, getPath, type Json, parseTime, precisionOf, type Row } from '#shared';
import { listOf, rowOf, textsOf } from './components.js';
import { sampleTime } from './history.js';
import { dotted, type Scope, textOf } from './jinja.js';
import { LeftOut } from './left-out.js';
import type { Records } from './rows.js';
import { patternOf, strftime, strptime } from './times.js';

/** Times whose every part can be told from the others in a request. */
export const PROBES = { start: Date.UTC(2001, 1, 13, 14, 15, 16), end: Date.UTC(2092, 10, 23, 21, 42, 53) };
export type Bound = keyof typeof PROBES;

export const ASK = {
  bounds: 'Does a filter on a time let through the rows that have exactly that time?',
  order: 'Where the connector asks for no order, do the oldest rows come first?',
  changes: 'Where the cursor is not a time of last change, is a row never changed once it is made?',
};

const CHANGED = /updat|modif|chang|edit|last_?(seen|activ|touch)/i;

export interface Cursor {
  /** As the API's rows have it. */
  field: string;
  isModified: boolean;
  /** The connector itself drops the rows that are behind its bookmark, or stops at them. */
  skipsOldRows: boolean;
  time: Row;
  valueFor(n: number): Json;
  /** The keys that it adds to a slice, for these two times. */
  slice(times: typeof PROBES): Row;
  /** The formats in which a request may hold a time. */
  formats: string[];
}

/** A key of `start_datetime` or `end_datetime`, either of which may be a bare template. */
function limitOf(sync: Row, bound: Bound, key: string, scope: Scope): { text: string; time: number | undefined } {
  const written = sync[`${bound}_datetime`];
  const limit = typeof written === 'string' ? { ...sync, datetime: written } : rowOf(written);
  const text = textOf(limit[key], limit, scope);
  return {
    text,
    time: strptime(text, String(limit.datetime_format ?? sync.datetime_format)) ?? parseTime(text, 'epoch-s'),
  };
}

function refuseNarrowWindow(sync: Row, scope: Scope): void {
  for (const key of ['datetime', 'min_datetime']) {
    const { text, time } = limitOf(sync, 'start', key, scope);
    if (time === undefined && key === 'datetime') throw new LeftOut('cursor', `its start "${text}" is not a time`);
    if ((time ?? 0) > sampleTime(0, scope.now)) throw new LeftOut('recent-only');
  }
  // An end that stands still loses rows for good. One that follows the clock from afar only delays them.
  const [noon, nextNoon] = [0.5, 1.5].map((days) => (Math.floor(scope.now / DAY) + days) * DAY) as [number, number];
  const [end, nextEnd] = [noon, nextNoon].map((now) => limitOf(sync, 'end', 'datetime', { ...scope, now }).time);
  const sent = (time: number): string => strftime(time, textOf(sync.datetime_format, sync, scope));
  if (end !== undefined && end !== nextEnd && end < noon && sent(end) !== sent(noon)) throw new LeftOut('ends-early');
}

export function cursorOf(stream: Row, records: Records, scope: Scope): Cursor | undefined {
  const sync = rowOf(stream.incremental_sync);
  if (Object.keys(sync).length === 0) return undefined;
  if (sync.type !== 'DatetimeBasedCursor') throw new LeftOut('cursor', String(sync.type));
  const text = (value: Json | undefined): string => textOf(value, sync, scope);
  const name = text(sync.cursor_field);
  const field = records.sourceOf(dotted([name]));
  if (field === undefined) throw new LeftOut('cursor', `the connector computes "${name}"`);
  refuseNarrowWindow(sync, scope);

  const sent = text(sync.datetime_format);
  const kept = text(listOf(sync.cursor_datetime_formats)[0]) || sent;
  const pattern = patternOf(kept);
  if (!/^epoch|yy/.test(pattern)) throw new LeftOut('cursor', `its format is ${kept}`);
  const isIso = parseTime(strftime(PROBES.start, kept), 'iso') !== undefined;
  const isNumber = pattern.startsWith('epoch') && records.typeAt(dotted([name])) !== 'string';
  return {
    field,
    isModified: CHANGED.test(field),
    skipsOldRows: Boolean(
      sync.is_data_feed ||
        sync.is_client_side_incremental ||
        getPath(stream, 'retriever.record_selector.record_filter'),
    ),
    time: { format: isIso ? 'iso' : pattern, precision: precisionOf(pattern) },
    valueFor: (n) => (isNumber ? Number : String)(strftime(sampleTime(n, scope.now), kept)),
    slice: ({ start, end }) => ({
      [text(sync.partition_field_start) || 'start_time']: strftime(start, sent),
      [text(sync.partition_field_end) || 'end_time']: strftime(end, sent),
    }),
    formats: [sent, ...textsOf(rowOf(stream.retriever).requester).flatMap((it) => it.match(/(?<=['"])%[^'"]+/g) ?? [])],
  };
}

/** Where a parameter's text holds a time, and how it is written there. */
function findTime(
  text: string,
  ms: number,
  formats: string[],
): { found: string; format: string; precision: string } | undefined {
  const clock = `([T ]${strftime(ms, '%H:%M')}(:\\d\\d(\\.\\d+)?)?(Z| ?[+-]\\d\\d:?\\d\\d)?)?`;
  const [iso, minutes, seconds, fraction] = new RegExp(strftime(ms, '%Y-%m-%d') + clock).exec(text) ?? [];
  if (iso)
    return { found: iso, format: 'iso', precision: fraction ? 'ms' : seconds ? 's' : minutes ? 'minute' : 'day' };
  const format = ['%ms', '%s', ...formats].find(
    (it) => /^epoch|yy/.test(patternOf(it)) && text.includes(strftime(ms, it)),
  );
  if (format === undefined) return undefined;
  const found = text.includes(`${strftime(ms, format)}.0`) ? `${strftime(ms, format)}.0` : strftime(ms, format);
  return { found, format: patternOf(format), precision: precisionOf(patternOf(format)) };
}

/** The words or signs just before a time, as in `updated[gte]=`, can say whether the bound is inclusive. */
function operatorOf(before: string, bound: Bound, precision: string): Json {
  const [inclusive, strict] = bound === 'start' ? ['gte', 'gt'] : ['lte', 'lt'];
  const words = before.replace(/.*(\{\*\}|\band\b)/is, '');
  if (/[<>]=|(?<![a-z])([gl]te(q)?|[gl]e)(?![a-z])|or.?equal|on.?or|[a-z][GL]te$/i.test(words)) return inclusive;
  if (/[<>]\W*$|(?<![a-z])[gl]t\W*$/i.test(words) && !/^\w+[<>]$/.test(words)) return strict;
  // Under an exclusive end by the day, today's rows would come tomorrow, and no check can wait for that.
  return bound === 'end' && precision === 'day' ? inclusive : { unknown: [inclusive, strict], ask: ASK.bounds };
}

/** The end of a span of time that a parameter's name speaks of, where it speaks of one. */
export function boundNamed(param: string): Bound | undefined {
  const words = wordsOf(param);
  const isStart = /\b(since|after|from|start|begin|min|newer|gte?)\b/.test(words);
  const isEnd = /\b(until|before|to|end|max|older|lte?)\b/.test(words);
  return isStart === isEnd ? undefined : isStart ? 'start' : 'end';
}

/** Where a parameter's name speaks against the use that the manifest makes of it, either may be the mistake. */
function doubtsOf(param: string, bound: Bound, cursor: Cursor): Row {
  const ops = bound === 'start' ? ['gte', 'lte'] : ['lte', 'gte'];
  const isTurned = (boundNamed(param) ?? bound) !== bound;
  const isOfCreation = cursor.isModified && /creat/i.test(param) && !CHANGED.test(param);
  return {
    ...(isTurned && { op: { unknown: ops, ask: `Is ${param} the earliest time to list (gte), or the latest (lte)?` } }),
    ...(isOfCreation && {
      field: {
        unknown: [cursor.field, '{created}'],
        ask: `Does ${param} go by ${cursor.field}, or by when a row was created?`,
      },
    }),
  };
}

/** The filter that a parameter stands for, given its text at the probes. */
export function filterOf(param: string, text: string, bound: Bound, cursor: Cursor): Row {
  const own = findTime(text, PROBES[bound], cursor.formats);
  if (!own) throw new LeftOut('cursor', `${param} holds no time that can be read`);
  const other = findTime(text, PROBES[bound === 'start' ? 'end' : 'start'], cursor.formats);
  const template = (other ? text.replaceAll(other.found, '{*}') : text)
    .replace(own.found, '{value}')
    .replaceAll(own.found, '{*}');
  const { format, precision } = own;
  const op = operatorOf(param + template.replace(/\{value\}.*/s, ''), bound, precision);
  const rest = template === '{value}' ? doubtsOf(param, bound, cursor) : { template };
  return { param, field: cursor.field, op, format, precision, ...rest };
}

/** The order of a listing: as the connector asks for it or relies on it, and otherwise unknown. */
export function orderOf(stream: Row, params: Map<string, string>, cursor: Cursor): Row {
  const by = cursor.isModified ? 'modified' : 'created';
  const asked = [...params]
    .filter(([name]) => /sort|order|direction/i.test(name))
    .map(([, value]) => value)
    .join(' ');
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '');
  const names = plain(asked).includes(plain(cursor.field.replace(/.*\./, '')).replace(/(at|on)$/, ''));
  const direction = /desc|(^| )-\w|:-1/i.test(asked) ? 'desc' : /asc|:1/i.test(asked) ? 'asc' : undefined;
  if (rowOf(stream.incremental_sync).is_data_feed) return { by, direction: direction ?? 'desc' };
  return {
    by: names || !cursor.isModified ? by : 'id',
    direction: direction ?? { unknown: ['asc', 'desc'], ask: ASK.order },
  };
}
