import { formatCount, type Profile, SyncproofError, stringifyJson } from '#shared';
import { lowerBoundOn, withBound } from '../paging/conditions.js';
import type { ListedPage } from '../paging/fetch.js';
import { showsModified } from '../paging/items.js';
import { inOrder, mostStableOrder, pagesByKey, risesByModified } from '../paging/order.js';
import type { ListingQuery, RequestParams } from '../paging/pager.js';
import { pagesOf } from '../paging/pages.js';
import type { StrategyContext } from './context.js';
import { modifiedFilter, modifiedFrom, newestIn } from './modified.js';

/** The listing in an order in which a fresh query can go on from any row: by id where it can, as ids never tie. */
function restartable(profile: Profile): ListingQuery | undefined {
  const idBound = lowerBoundOn(profile, profile.fields.id, ['gt']);
  const byTime = modifiedFilter(profile) && showsModified(profile) ? inOrder(profile, 'modified', 'asc') : undefined;
  return (idBound && !idBound.inText ? inOrder(profile, 'id', 'asc') : undefined) ?? byTime;
}

/** Whether a listing can be read past a result window. */
export function passesWindows(profile: Profile): boolean {
  return !!(profile.paging.tuple ?? restartable(profile));
}

/** The order to list in. `wantsRising` asks for that of modification, where writes cannot shift its pages. */
export function chooseOrder(context: StrategyContext, wantsRising: boolean): ListingQuery {
  const { profile, window } = context;
  const rising = wantsRising && pagesByKey(profile) ? inOrder(profile, 'modified', 'asc') : undefined;
  return (window === undefined ? undefined : restartable(profile)) ?? rising ?? mostStableOrder(profile);
}

/** The rows modified from `from` on. Before it would pass a result window, it asks anew from the last row read. */
export async function* pagesFrom(
  context: StrategyContext,
  { profile, params: order }: ListingQuery,
  from: number,
): AsyncGenerator<ListedPage> {
  const window = (restartable(context.profile) && context.window) ?? Number.POSITIVE_INFINITY;
  const params = { ...context.params, ...order };
  const idBound = risesByModified(profile) ? undefined : lowerBoundOn(profile, profile.fields.id, ['gt']);
  let narrowed: RequestParams | undefined = modifiedFrom(from, params, profile);
  for (let reached = from; narrowed; ) {
    const query: ListingQuery = { profile, params: narrowed, passesCap: Number.isFinite(window) };
    narrowed = undefined;
    for await (const page of pagesOf(context, query)) {
      yield page;
      if (!page.capped && (!page.more || page.depth.rows + context.limit <= window)) continue;
      const last = page.items.at(-1);
      if (idBound && last) narrowed = withBound(modifiedFrom(from, params, profile), idBound, last.key);
      else if (!last && !page.capped) continue;
      else {
        reached = Math.max(reached, newestIn(page, profile));
        narrowed = modifiedFrom(reached, params, profile);
      }
      if (stringifyJson(narrowed) !== stringifyJson(query.params)) break;
      const problem = `More rows share one modified time than fit in the result window of ${formatCount(window)}.`;
      throw new SyncproofError('window-too-small', `${problem} Narrow the listing with --param (params).`);
    }
  }
}
