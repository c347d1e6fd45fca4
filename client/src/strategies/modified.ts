import { cutTime, formatTime, HOUR, PRECISION_MS, type Precision, type Profile, parseTime, precisionOf } from '#shared';
import { badAnswer, header } from '../calls/answer.js';
import { parseHttpDate } from '../calls/http-date.js';
import { type LowerBound, lowerBoundOn, withBound } from '../paging/conditions.js';
import { showsModified } from '../paging/items.js';
import { keepsCursor } from '../paging/next-marker.js';
import type { FetchedPage, RequestParams } from '../paging/pager.js';

/** Stands for no time yet, so that `Math.max` needs no special case. */
export const NEVER = Number.NEGATIVE_INFINITY;
/** How far a source's database may be from its `Date` header. */
export const CLOCK_SKEW_MS = 60_000;

export function modifiedFilter(profile: Profile): LowerBound | undefined {
  return lowerBoundOn(profile, '{modified}') ?? lowerBoundOn(profile, profile.fields.modified);
}

/** The unit in which the API compares modified times. */
export function filterPrecision(profile: Profile): Precision {
  const { format, precision } = modifiedFilter(profile) ?? {};
  const units = [precision ?? profile.time.precision, precisionOf(format ?? profile.time.format)];
  return units.reduce((a, b) => (PRECISION_MS[a] >= PRECISION_MS[b] ? a : b));
}

/** Narrows `params` to the rows modified at `ms` or later. The instant is included: another row may share it. */
export function modifiedFrom(ms: number, params: RequestParams, profile: Profile): RequestParams {
  const filter = modifiedFilter(profile);
  if (!filter) return params;
  // An API may refuse a listing with no filter, and some take 0 for none.
  const startsFeed = profile.paging.sticky && keepsCursor(profile);
  const isRequired = (startsFeed || profile.required.includes(filter.param)) && params[filter.param] === undefined;
  if (!(ms > 0)) return isRequired ? modifiedFrom(48 * HOUR, params, profile) : params;
  const { format = profile.time.format, zone = profile.time.zone } = filter;
  const precision = filterPrecision(profile);
  const from = cutTime(ms, precision, zone) - (filter.op === 'gt' ? 1 : 0);
  const spell = (time: number): string | number => formatTime(time, format, precision, zone);
  // A local time in the hour that comes twice in autumn may be read as the later one.
  const isAmbiguous = spell(from) === spell(from + HOUR) && precision !== 'day';
  return withBound(params, filter, spell(isAmbiguous ? from - HOUR : from));
}

/** When each item was written. Empty where the API does not show that. */
export function timesIn({ answer, items }: FetchedPage, profile: Profile): number[] {
  if (!showsModified(profile)) return [];
  const { fields, time } = profile;
  return items.flatMap(({ modified, deleted }, index) => {
    const ms = parseTime(modified, time.format, time.zone);
    if (ms !== undefined && !Number.isNaN(new Date(ms).getTime())) return ms;
    // A tombstone may keep nothing but its id, and some APIs give no time until a row's first update.
    if (deleted || modified === null) return [];
    throw badAnswer(
      answer,
      `has no ${time.format} time at "${fields.modified}" in row ${index + 1}. If it is spelled in another way, set time.format`,
    );
  });
}

/** The newest time that a page vouches for: that of a row or, where rows show none, the source's own clock. */
export function newestIn(page: FetchedPage, profile: Profile): number {
  const now = profile.clock === 'wall' ? parseHttpDate(header(page.answer, 'date')) : undefined;
  if (!showsModified(profile)) return (now ?? NEVER) - CLOCK_SKEW_MS;
  // A bookmark in the source's own future would hide every write until that day.
  const latest = (now ?? Number.POSITIVE_INFINITY) + CLOCK_SKEW_MS;
  return timesIn(page, profile).reduce((newest, ms) => (ms > latest ? newest : Math.max(newest, ms)), NEVER);
}
