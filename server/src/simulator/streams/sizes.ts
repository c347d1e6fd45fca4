import type { StreamSpec } from '#shared';
import { pageSizeOf } from '../../model/shape.js';

/** How large a stream is made. A client makes a call for each parent, so these are small, with pages to match. */
export interface StreamSize {
  rows: number;
  /** The most rows on a page, where that is below the API's own limit. */
  pageCap: number | undefined;
  /** The rows on a page, as far as can be known before a client asks. */
  page: number;
  /** The children of a parent that has several pages of them. */
  longList: number;
}

const TOP_ROWS = { parent: 36, other: 60 };
const LEAST_PAGES = { inAll: 8, aPartition: 3 };
const LEAST_CAP = 4;
const FULL_PAGE = 100;
const CHILDREN_A_PARENT = 0.75;

/** A lower cap would end a listing early where a short page is the end, and clients that count offsets trust theirs. */
const takesLowCap = ({ profile: { paging } }: StreamSpec): boolean =>
  paging.end !== 'short-page' && paging.style !== 'offset';

/** `asked` is the rows that the user wants in each stream with no parent. `parentRows` is for a child. */
export function sizeOf(
  spec: StreamSpec,
  hasChildren: boolean,
  parentRows: number | undefined,
  asked: number | undefined,
  hasFullPages: boolean,
): StreamSize {
  const max = pageSizeOf(spec.profile, spec.profile.limit.max);
  const listings = Math.max(1, spec.partitions.length);
  const pages = Math.max(LEAST_PAGES.inAll, LEAST_PAGES.aPartition * listings);
  const given = spec.rows ?? (spec.parent ? undefined : asked);
  const withChildren = (longList: number): number =>
    given ?? Math.ceil((parentRows ?? 0) * CHILDREN_A_PARENT) + 2 * longList;

  if (!takesLowCap(spec)) {
    const page = Math.min(max, hasChildren ? 100 : 1000);
    const rows = spec.parent
      ? withChildren(page + 1)
      : (given ?? listings * Math.ceil(page * (hasChildren ? 1.25 : 2.5)));
    return { rows, pageCap: undefined, page, longList: page + 1 };
  }
  const leastPage = hasFullPages && !hasChildren ? Math.min(max, FULL_PAGE) : LEAST_CAP;
  const top = given ?? Math.max(TOP_ROWS[hasChildren ? 'parent' : 'other'], Math.max(LEAST_CAP, leastPage) * pages);
  const page = Math.min(max, spec.parent ? LEAST_CAP : Math.max(LEAST_CAP, Math.ceil(top / pages)));
  const longList = 2 * page + 1;
  return { rows: spec.parent ? withChildren(longList) : top, pageCap: page, page, longList };
}
