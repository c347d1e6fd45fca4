import { type Filter, formatTime, getPath, isNumeric, type Profile, parseTime } from '#shared';
import { badAnswer } from '../calls/answer.js';
import type { Place } from '../marker.js';
import type { SyncOptions } from '../options.js';
import { type Listing, pagesOf } from '../paging/listing.js';
import { keepsCursor, markerOf } from '../paging/marker.js';
import { byTuple, ordered } from '../paging/order.js';
import type { Page, Params } from '../paging/pager.js';
import { afterTuple, lastTuple, type Tuple } from '../paging/tuple.js';
import { changesOf, type Strategy } from './strategy.js';

function upperBound({ filters, fields, response }: Profile): Filter | undefined {
  return response.head ? filters.find(({ field, op }) => field === fields.tick && op === 'lte') : undefined;
}

function headOf({ answer, body }: Page, { response }: Profile): string {
  const head = getPath(body, response.head ?? '');
  if (!isNumeric(head)) throw badAnswer(answer, `has no tick at "${response.head}"`);
  return String(head);
}

function progressOf([value]: Tuple, { fields, time }: Profile): number {
  return fields.tick ? Number(value) : (parseTime(value, time.format) ?? Number.NaN);
}

/** A lookback reads old rows again, and the place must not follow it back. */
function further(old: Tuple | undefined, seen: Tuple | undefined, profile: Profile): Tuple | undefined {
  return !seen || (old && progressOf(seen, profile) < progressOf(old, profile)) ? old : seen;
}

function startOf({ cursor, last }: Place, profile: Profile, options: SyncOptions): Params | undefined {
  const lookback = options.lookback ?? options.lookbackMs;
  if (last && lookback !== undefined) {
    // One further back, as the position itself is left out.
    const before = Math.max(-1, progressOf(last, profile) - lookback - 1);
    const { format, precision } = profile.time;
    return afterTuple(profile, String(profile.fields.tick ? before : formatTime(before, format, precision)));
  }
  if (cursor !== undefined && keepsCursor(profile)) return { [profile.paging.param]: cursor };
  return last && profile.paging.tuple && afterTuple(profile, ...last);
}

/** Goes on from where the last sync ended, in the order of modification, so it meets new and changed rows alike. */
export const cursor: Strategy = {
  needs: 'an ascending order by modified time, with a tuple or a cursor that the last page keeps',
  fits: (profile) => !!ordered(profile, 'modified', 'asc') && (keepsCursor(profile) || !!profile.paging.tuple),
  settings: (profile) => ({
    params: true,
    cursor: keepsCursor(profile),
    lookback: profile.paging.tuple && profile.fields.tick,
    lookbackMs: profile.paging.tuple && !profile.fields.tick,
    bounded: upperBound(profile),
    resultWindow: profile.paging.tuple,
  }),

  async run(run, target) {
    const paged = keepsCursor(run.profile) ? run.profile : byTuple(run.profile);
    const { profile, params: order } = ordered(paged, 'modified', 'asc') as Listing;
    const params = { ...run.params, ...order };
    const bound = run.options.bounded ? upperBound(profile) : undefined;
    for await (const page of pagesOf(run, { profile, params, start: startOf(target.place, profile, run.options) })) {
      if (bound) params[bound.param] ??= headOf(page, profile);
      await target.publish(changesOf(page, profile), {
        cursor: keepsCursor(profile) ? markerOf(page, profile) : undefined,
        last: further(target.place.last, lastTuple(page, profile), profile),
      });
    }
  },
};
