import { headerOf, type Profile } from '#shared';
import { Refusal } from '#wire/refusal.js';
import type { Chain } from '../../model/query.js';
import { listingsOf } from '../listings.js';
import { openCursor } from '../paging/cursor.js';
import type { CursorFields } from '../paging/cursor-text.js';
import type { PagingContext } from '../paging/style.js';
import { isIgnored, type Params } from '../params.js';

/** The page cursor of a request, or else its sync token. */
export function cursorIn(params: Params, context: PagingContext): CursorFields | undefined {
  const { paging, sync } = context.profile;
  const text = params.get(paging.param) || (sync && params.get(sync.param));
  return text ? openCursor(text, context) : undefined;
}

/** Joins a request to what its cursor remembers of the listing's first request, or notes that for later ones. */
export function recall(
  sent: Params,
  cursor: CursorFields | undefined,
  listing: Profile,
  stream: PagingContext,
): { profile: Profile; params: Params; chain?: Chain } {
  const { paging, sync, limit, select } = listing;
  const listings = listingsOf(stream.profile);
  const places = [paging.param, sync?.param];
  const chain = cursor?.[6];
  if (!cursor) {
    const first: Chain = sync || paging.snapshot ? { began: stream.log.length } : {};
    if (paging.sticky) {
      first.listing = listings.indexOf(listing);
      first.params = [...sent].filter(([name]) => !places.includes(name) && !isIgnored(name, listing));
    }
    return { profile: listing, params: sent, chain: Object.keys(first).length > 0 ? first : undefined };
  }
  if (!chain?.params) return { profile: listing, params: sent, chain };

  const isFree = (name: string): boolean => [...places, limit.param, select?.param].includes(name);
  const rival = [...sent.keys()].find((name) => !isFree(name) && !isIgnored(name, listing) && !headerOf(name));
  if (rival && paging.sticky === 'strict') {
    throw new Refusal(400, 'bad-parameter', `${rival} cannot be sent beside ${paging.param}, which holds it already.`);
  }
  const params = new Map([...chain.params, ...[...sent].filter(([name]) => isFree(name))]);
  return { profile: listings[chain.listing ?? 0] ?? listing, params, chain };
}
