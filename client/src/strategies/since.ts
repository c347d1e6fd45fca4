import { formatCount, type Profile, SyncproofError } from '#shared';
import type { Place } from '../marker.js';
import { type Listing, pagesOf } from '../paging/listing.js';
import { ordered, pagesByKey, steadiest } from '../paging/order.js';
import type { Page } from '../paging/pager.js';
import type { Run } from '../run.js';
import { modifiedFilter, modifiedFrom, NEVER, newestIn } from './modified.js';
import { inPasses, relists } from './relist.js';
import { changesOf, type Strategy } from './strategy.js';

const toMs = (time?: string): number => (time === undefined ? NEVER : Date.parse(time));
const toText = (ms: number): string | undefined => (ms === NEVER ? undefined : new Date(ms).toISOString());
const placeOf = (since: number, newest: number): Place => ({ since: toText(since), newest: toText(newest) });

function listingFor({ profile, options }: Run): Listing {
  const wantsAscending = pagesByKey(profile) || options.resultWindow !== undefined;
  return (wantsAscending ? ordered(profile, 'modified', 'asc') : undefined) ?? steadiest(profile);
}

function isAscending({ order }: Profile): boolean {
  return order.by === 'modified' && order.direction === 'asc';
}

/** The newest modified time at the source, where one small call can tell. */
async function probeNewest(run: Run): Promise<number> {
  const newestFirst = ordered(run.profile, 'modified', 'desc');
  if (!newestFirst || !run.profile.order.param) return NEVER;
  const listing = { ...newestFirst, params: { ...run.params, ...newestFirst.params } };
  for await (const page of pagesOf({ ...run, limit: 1, received: () => {} }, listing))
    return newestIn(page, run.profile);
  return NEVER;
}

/** The rows modified from `from` on. Before it would pass a result window, it asks anew from the newest time seen. */
async function* pagesSince(run: Run, { profile, params }: Listing, from: number): AsyncGenerator<Page> {
  const window = (profile.paging.style !== 'tuple' && run.options.resultWindow) || Number.POSITIVE_INFINITY;
  const narrowed = modifiedFrom(from, { ...run.params, ...params }, profile);
  for await (const page of pagesOf(run, { profile, params: narrowed })) {
    yield page;
    if (!page.more || page.depth.rows + run.limit <= window) continue;
    const reached = newestIn(page, profile);
    if (reached > from) return yield* pagesSince(run, { profile, params }, reached);
    const problem = `More rows share the time ${toText(from)} than fit in the result window of ${formatCount(window)}.`;
    throw new SyncproofError('window-too-small', `${problem} Narrow the listing with --param (params).`);
  }
}

/** Asks for the rows modified since a time that the source itself gave, never since a time on our own clock. */
export const since: Strategy = {
  needs: 'a gte or gt filter on fields.modified',
  fits: (profile) => modifiedFilter(profile) !== undefined,
  settings: (profile) => ({
    params: true,
    lookbackMs: true,
    relist: true,
    resultWindow: profile.paging.tuple ?? ordered(profile, 'modified', 'asc'),
  }),

  async run(run, target) {
    const listing = listingFor(run);
    const { profile } = listing;
    const ascending = isAscending(profile);
    const relist = relists(run.options, profile);
    const from = toMs(target.place.since) - (run.options.lookbackMs ?? 0);
    let newest = toMs(ascending ? target.place.since : target.place.newest);
    // In any other order, a row can change behind the listing while a newer one is still to come. The newest time
    // seen is then no safe marker. One that was seen before the listing got under way is.
    let seenBefore = ascending ? NEVER : Math.max(newest, await probeNewest(run));
    await inPasses(relist, async (note) => {
      for await (const page of pagesSince(run, listing, from)) {
        note(page);
        newest = Math.max(newest, newestIn(page, profile));
        if (page.depth.pages === 1) seenBefore = Math.max(seenBefore, newest);
        await target.publish(changesOf(page, profile), ascending && !relist ? placeOf(newest, newest) : target.place);
      }
    });
    await target.publish([], placeOf(ascending ? newest : seenBefore, Math.max(newest, seenBefore)));
  },
};
