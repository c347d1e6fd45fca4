import { cutTime, type Filter, PRECISION_MS, type Profile, parseTime, type TimeFormat } from '#shared';
import { badParameter } from '#wire/refusal.js';
import { type Bound, subjectOf } from '../../model/bound.js';
import { oncePer } from '../../model/memo.js';
import type { StreamLog } from '../../model/streams/stream-log.js';

export interface FilterContext {
  profile: Profile;
  log: StreamLog;
  /** The source's time. */
  now(): number;
}

const EXPECTED: Record<string, string> = {
  iso: 'an ISO 8601 time such as 2026-02-01T00:00:00Z',
  'epoch-s': 'a time in epoch seconds',
  'epoch-ms': 'a time in epoch milliseconds',
  relative: 'a span such as -15m',
};
const SPAN_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export function readTick(name: string, text: string): number {
  if (/^-?\d{1,15}$/.test(text)) return Number(text);
  throw badParameter(name, text, 'a whole number');
}

export function readTime(name: string, text: string, format: TimeFormat, zone?: string): number {
  const time = parseTime(text, format, zone);
  if (time !== undefined) return time;
  const expected = format.split('|').map((it) => EXPECTED[it] ?? `a time as ${it}`);
  throw badParameter(
    name,
    text,
    expected.join(' or ') + (format === 'iso' && text.includes(' ') ? ' (write + as %2B)' : ''),
  );
}

/**
 * Text ids are listed by code point. A filter on them must agree with that order, or a client that pages by it would
 * lose rows. New ids rise in both ways, so the answer holds once there are rows.
 */
const textIdsRise = oncePer((log: StreamLog) => {
  const ids = log.versions.map(({ id }) => String(id)).sort();
  return ids.every((id, at) => id.length >= (ids[at - 1]?.length ?? 0));
});

const idsRiseByValue = (log: StreamLog): boolean => log.hasNumericIds || log.length === 0 || textIdsRise(log);

/** A filter with the value that one request gave it. */
export function boundOf(filter: Filter, text: string, context: FilterContext, zone = context.profile.time.zone): Bound {
  const { time } = context.profile;
  const subject = subjectOf(filter, context.profile);
  const bound: Bound = { filter, subject, text, value: 0, unit: 1, byDefault: false };
  if (filter.shape && !/^\d{4}-(0[1-9]|1[0-2])$/.test(text)) throw badParameter(filter.param, text, 'like 2026-06');
  if (subject === 'tick') return { ...bound, value: readTick(filter.param, text) };
  if (subject === 'type') return { ...bound, events: context.profile.events };
  if (subject === 'field') {
    const { fields, derived } = context.profile;
    const isId = filter.field === fields.id || derived[filter.field] === '{id}';
    return { ...bound, byValue: !isId || idsRiseByValue(context.log) };
  }

  // An API that spells its rows' times by a pattern mostly takes ISO times all the same.
  const format = filter.format ?? (time.format in EXPECTED ? time.format : `${time.format}|iso`);
  const [, count, span = ''] = (format.includes('relative') && /^([+-]?\d{1,9})([mhdw])$/.exec(text)) || [];
  const ms = count ? context.now() + Number(count) * (SPAN_MS[span] ?? 0) : readTime(filter.param, text, format, zone);
  const precision = filter.precision ?? (format === 'epoch-s' && time.precision === 'ms' ? 's' : time.precision);
  const unit = PRECISION_MS[precision];
  const shift = -cutTime(ms, precision, zone) % unit || 0;
  const grain = time.precision === 'minute' ? PRECISION_MS.minute : 1;
  return { ...bound, unit, shift, grain, value: Math.floor((ms + shift) / unit) };
}
