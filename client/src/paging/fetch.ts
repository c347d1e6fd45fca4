import { type Profile, SyncproofError } from '#shared';
import { TransportError } from '#wire/transport/transport.js';
import { type Answer, StatusError } from '../calls/answer.js';
import type { Caller } from '../calls/caller.js';
import { flawOf, hasMembers, hasMorePages, isEmptyAnswer, readPage } from './envelope.js';
import type { FetchedPage, ListingQuery, PageStart } from './pager.js';
import { PAGERS } from './pagers.js';
import { pageRequest } from './request.js';

/** What it takes to ask for pages. */
export interface PagingContext {
  base: URL;
  caller: Caller;
  /** Rows to ask for in a page. */
  limit: number;
  options: { stopOnRepeat?: boolean; relist?: boolean };
  /** Whether a page may be asked for while the one before it is being stored. */
  readAhead: boolean;
  /** The parts of the profile that answers have borne out during this sync, and that need no second look. */
  confirmed: Set<'end' | 'numbering' | 'filter'>;
  /** Counts a page. */
  received(rows: number): void;
}

export interface ListedPage extends FetchedPage {
  next?: PageStart;
  more: boolean;
  /** The listing ends here only because the API gives no more rows to one query. */
  capped: boolean;
}

export function askFor(context: PagingContext, { profile, params }: ListingQuery, start: PageStart): Promise<Answer> {
  const all = { [profile.limit.param]: context.limit, ...params };
  const movesCursor = profile.paging.once && (start instanceof URL || profile.paging.param in start);
  const request = pageRequest(context.base, profile, all, start);
  return context.caller.call(request, {
    flawOf: (answer) => flawOf(answer, profile),
    isEmpty: (answer) => isEmptyAnswer(answer, profile),
    movesCursor,
  });
}

export function listedPage(answer: Answer, profile: Profile, previous?: FetchedPage): ListedPage {
  if (isEmptyAnswer(answer, profile)) {
    const { pages, rows, distinct } = previous?.depth ?? { pages: 0, rows: 0, distinct: 0 };
    return { answer, body: null, items: [], depth: { pages: pages + 1, rows, distinct }, more: false, capped: false };
  }
  const page = readPage(answer, profile, previous);
  const next = PAGERS[profile.paging.style](page, profile);
  return {
    ...page,
    next,
    more: hasMorePages(page, next, profile),
    capped: hasMembers(page.body, profile.response.capped),
  };
}

/** A mock or a recording has no answer to the request. */
export function isUnrecorded(error: unknown): boolean {
  if (error instanceof TransportError) return error.reason === 'ERR_NOCK_NO_MATCH';
  return error instanceof SyncproofError && error.code === 'unrecorded-request';
}

/** The API refuses the question, or a mock has no answer to it. An outage is another matter, and ends the sync. */
function isUnanswerable(error: unknown): boolean {
  if (!(error instanceof StatusError)) return isUnrecorded(error);
  return error.status >= 400 && error.status < 500 && ![408, 429].includes(error.status);
}

/** One page outside the listing, to test the profile with, or undefined where it cannot be had. */
export async function probe(
  context: PagingContext,
  query: ListingQuery,
  { limit = context.limit, start = {}, previous }: { limit?: number; start?: PageStart; previous?: FetchedPage },
): Promise<ListedPage | undefined> {
  try {
    return listedPage(await askFor({ ...context, limit }, query, start), query.profile, previous);
  } catch (error) {
    if (isUnanswerable(error)) return undefined;
    throw error;
  }
}
