// How a listing ends, and what else its answers say of their pages.
import { wordsOf } from '#recordings/messages/place.js';
import { nextLinkOf } from '#recordings/traffic/calls.js';
import { type Listing, type Page, rowsAt } from '#recordings/traffic/listings.js';
import { pathsOfSign } from '#recordings/traffic/signs.js';
import { isRelayList, type Json, oneOf, type Profile, type ProfileInput } from '#shared';
import { type Draft, where } from './draft.js';
import type { Ends, Seen } from './seen.js';
import { sizeParamIn, type Walk } from './walk.js';

type Signals = Partial<Record<'next' | 'hasMore' | 'done' | 'total' | 'head', string>>;

export interface Paging extends Draft<Pick<ProfileInput, 'paging' | 'response' | 'sync'>> {
  ends: Ends;
}

const says = (page: Page, path: string | undefined): Json | undefined => page.envelope.get(path ?? '');

function lastNextOf(marker: Json | undefined): ProfileInput['paging']['lastNext'] {
  return marker === undefined ? 'absent' : marker === null ? 'null' : marker === '' ? 'empty' : 'kept';
}

function findSignals({ pages, first }: Listing, { steps, next }: Walk): Signals {
  const envelopes = [first, ...pages.filter(({ rows }) => rows.length > 0)].map(({ envelope }) => envelope);
  const [hasMore, done, head] = (['hasMore', 'done', 'head'] as const).map((it) => pathsOfSign(it, ...envelopes)[0]);
  const [step] = steps;
  const least = first.rows.length + (step?.from === first ? step.to.rows.length : 0);
  const [total] = pathsOfSign('count', ...envelopes)
    .filter((path) => Number(says(first, path)) >= least)
    .sort((a, b) => Number(/total/i.test(b)) - Number(/total/i.test(a)));
  return { next, hasMore, done, total, head };
}

function endsOf({ pages, first }: Listing, { paging, steps }: Walk, { next, hasMore, done, total }: Signals): Ends {
  const position = paging.param ?? paging.tuple?.[0] ?? (first.connection ? 'after' : '');
  const top =
    paging.style === 'page' || paging.carries === 'page' ? (paging.firstPage ?? 1) : (paging.firstOffset ?? 0);
  const asked = Number(first.params.get(sizeParamIn(first.params) ?? '') ?? Number.POSITIVE_INFINITY);
  const sizes = pages.map(({ rows }) => rows.length);
  const full =
    steps.length > 0 || (paging.style === 'offset' && pages.length > 2)
      ? sizes.reduce((a, b) => Math.max(a, b))
      : asked;
  const isFirst = ({ params, url }: Page): boolean =>
    ['', String(top)].includes(params.get(position) ?? '') &&
    !steps.some(({ from, to }) => to.url === url && from.url.pathname !== url.pathname);
  const isLast = (page: Page, sofar = page.rows.length): boolean => {
    if (paging.style === 'none') return true;
    if (typeof says(page, hasMore ?? done) === 'boolean')
      return says(page, hasMore ?? done) === (hasMore === undefined);
    if (page.rows.length === 0) return true;
    if (next || paging.style === 'link') return !(next ? says(page, next) : nextLinkOf(page));
    return page.rows.length < full || sofar >= Number(says(page, total) ?? Number.NaN);
  };
  return { isFirst, isLast };
}

/** A token for the next run that only the last page has, and the parameter that takes it. */
function syncTokenOn(last: Page, { pages }: Listing, { paging }: Walk): ProfileInput['sync'] {
  const [next, token] = [...last.envelope].find(([path]) => /\b(sync token|delta link)$/.test(wordsOf(path))) ?? [];
  if (next === undefined || typeof token !== 'string') return undefined;
  if (!['cursor', 'link', 'next-url'].includes(paging.carries ?? paging.style)) return undefined;
  const sent = URL.canParse(token)
    ? [...new URL(token).searchParams]
    : pages.flatMap(({ params }) => [...params]).filter(([, value]) => value === token);
  return { next, param: sent.find(([name]) => /token/i.test(name))?.[0] ?? sent[0]?.[0] ?? 'syncToken' };
}

/** The client sends its filters with the first request alone, so the cursor must hold them. */
function isSticky({ paging, steps }: Walk): boolean {
  return (
    paging.style === 'cursor' &&
    steps.some(({ from, to }) => [...from.params.keys()].some((name) => !to.params.has(name)))
  );
}

export function inferPaging(listing: Listing, walk: Walk): Paging {
  const { steps, paging } = walk;
  const { records, item, first, pages } = listing;
  const signals = findSignals(listing, walk);
  const ends = endsOf(listing, walk, signals);
  const shown = { ends, evidence: { paging: walk.evidence }, questions: walk.questions };
  if (first.connection && isRelayList(records)) return { ...shown, api: { paging } };

  const { next, hasMore, done, total } = signals;
  const last = pages.find(ends.isLast);
  const sync = last && syncTokenOn(last, listing, walk);
  const keepsLink = paging.style === 'link' && last && nextLinkOf(last) !== undefined;
  const lastNext = keepsLink ? 'kept' : next && last && !walk.doubt ? lastNextOf(says(last, next)) : undefined;
  const isUnsignalled = !hasMore && !done && (lastNext === 'kept' || (!next && !total && paging.style !== 'link'));
  const pastShort = steps.some(({ from, to }) => to.rows.length === 0 && from.rows.length < first.rows.length);
  const end =
    !isUnsignalled || paging.style === 'none'
      ? undefined
      : pastShort || lastNext === 'kept'
        ? 'empty-page'
        : 'short-page';
  const omitEmpty = pages.some((page) => rowsAt(page, records) === undefined) || undefined;
  return {
    ...shown,
    api: {
      paging: { ...paging, end, lastNext, sticky: isSticky(walk) || undefined },
      response: { records: records || undefined, item, ...signals, omitEmpty },
      sync,
    },
    notes: where([
      paging.style === 'none',
      `${first.url.pathname} gave all its rows in one answer, and is served so. If it has pages once there are more rows, run init on a larger account.`,
    ]),
  };
}

/**
 * A later run starts from the last page's cursor, in an order in which changed rows do not move. Either that cursor
 * brings changes too, or the client never sees one, and only a write could tell which. Nor can reading tell an offset
 * from a sequence number that has no gaps.
 */
export function inferCursorDoubts({ passes }: Seen, { isLast }: Ends, { mayBeCursor }: Walk, profile: Profile): Draft {
  const { paging, response, order, fields, sync, path } = profile;
  const isResumed =
    (paging.style === 'cursor' || mayBeCursor) &&
    passes.some(({ params, pages }) => params.get(paging.param) || pages.slice(0, -1).some((it) => isLast(it)));
  const canChange = fields.modified !== undefined || fields.deleted !== undefined;
  const mayBringChanges = !sync && isResumed && paging.lastNext === 'kept' && order.by !== 'modified' && canChange;
  const token = mayBringChanges ? { param: paging.param, next: response.next as string } : undefined;
  if (mayBeCursor) {
    const ask = `Does ${paging.param} of ${path} count the rows to skip (offset), or stand for the last row that was sent (cursor)?`;
    const style = { unknown: ['offset' as const, 'cursor' as const], ask };
    return { api: { paging: { style }, sync: oneOf([undefined, token], ask) } };
  }
  const ask = `Does the cursor of the last page of ${path} later bring the rows that have changed, and not only new ones?`;
  return { api: token ? { sync: oneOf([token, undefined], ask) } : {} };
}
