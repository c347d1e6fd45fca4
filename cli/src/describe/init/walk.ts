// How the client gets from one page of a listing to the next.
import { wordsOf } from '#recordings/messages/place.js';
import { nextLinkOf, type Params } from '#recordings/traffic/calls.js';
import type { Listing, Page } from '#recordings/traffic/listings.js';
import { pathsOfSign } from '#recordings/traffic/signs.js';
import { type Step, stepBetween } from '#recordings/traffic/step.js';
import { timeFormatOf } from '#recordings/traffic/values.js';
import { getPath, isRelayList } from '#shared';
import { type Question, where } from './draft.js';
import { timeFieldsOf } from './fields.js';
import { pageIn, type Reply, type Steps } from './seen.js';

export interface Walk extends Step {
  /** The client's steps. It has none where it read no second page. */
  steps: Steps;
  evidence: string;
  questions?: Question[];
}

const SIZE = /^(page )?(limit|size)$|^(per ?page|pagesize|max ?(results|items|records)|count|top|first|take|rows)$/;

export const sizeParamIn = (params: Params): string | undefined =>
  [...params].find(
    ([name, value]) =>
      SIZE.test(wordsOf(name.replace(/^.*\./, '').replace(/^sysparm/, ''))) && /^[1-9]\d{0,4}$/.test(value),
  )?.[0];

const pairsOf = (pages: Page[]): Steps =>
  pages.flatMap((to, at) => (pages[at - 1]?.member === to.member ? [{ from: pages[at - 1] as Page, to }] : []));

/** A marker that is a time is a position in the rows' own order, so it can repeat rows and pass over them. */
function withTimeMarker(step: Step, { from, to }: Steps[number]): Step {
  const { style, param = '' } = step.paging;
  const format =
    (style === 'cursor' || (style === 'next-url' && !step.paging.carries)) &&
    /time|since/i.test(param) &&
    timeFieldsOf(from.rows).some((it) => /updat|modif|creat/i.test(it))
      ? timeFormatOf(to.params.get(param))
      : undefined;
  if (!format) return step;
  return {
    ...step,
    paging: style === 'cursor' ? { style: 'time', param, format } : { ...step.paging, carries: 'time', format },
  };
}

/** The way of paging that explains the most steps. */
function commonestWalk(pairs: Steps, id: string): Omit<Walk, 'evidence'> | undefined {
  const walks = new Map<string, Omit<Walk, 'evidence'>>();
  for (const pair of pairs) {
    const step = stepBetween(pair.from, pair.to, id);
    if (!step) continue;
    const { style, param, tuple } = step.paging;
    const key = `${style} ${param ?? tuple?.[0]} ${step.doubt === undefined}`;
    const walk = walks.get(key) ?? { ...withTimeMarker(step, pair), steps: [] };
    walk.steps.push(pair);
    walks.set(key, walk);
  }
  const isDoubted = ({ doubt }: Step): number => Number(doubt !== undefined);
  return [...walks.values()].sort((a, b) => isDoubted(a) - isDoubted(b) || b.steps.length - a.steps.length)[0];
}

/**
 * An offset always counts the rows before it, and a cursor always stands for one row. Where the pages show neither
 * broken, the doubt stays.
 */
function withCountTested(walk: Omit<Walk, 'evidence'>, pages: Page[], id: string): Omit<Walk, 'evidence'> {
  const { paging, next = '', mayBeCursor } = walk;
  if (!mayBeCursor) return walk;
  const { param = '' } = paging;
  const marked = pages.filter(({ rows, envelope }) => rows.length > 0 && envelope.get(next));
  const before = ({ params }: Page): number => Number(params.get(param) || 0);
  if (marked.some((page) => Number(page.envelope.get(next)) !== before(page) + page.rows.length))
    return {
      paging: { style: 'cursor', param },
      next,
      steps: pairsOf(pages).filter(({ from, to }) => String(from.envelope.get(next)) === to.params.get(param)),
    };
  const places = marked.flatMap((page) =>
    page.rows.map((row, at) => [before(page) + at, String(getPath(row, id))] as const),
  );
  const idAt = new Map(places);
  return { ...walk, mayBeCursor: places.every(([place, rowId]) => idAt.get(place) === rowId) };
}

/** Some APIs take a cursor at a path of its own, such as /list/continue. */
function withOwnPath(walk: Omit<Walk, 'evidence'>): Omit<Walk, 'evidence'> {
  const [{ from, to }] = walk.steps as [Steps[number]];
  const isApart = walk.paging.style === 'cursor' && from.url.pathname !== to.url.pathname;
  return isApart ? { ...walk, paging: { ...walk.paging, path: to.url.pathname } } : walk;
}

/** A page number or an offset, known by its name. `sent` may be a request for the first page or for the second. */
function byName(sent: Params): Step['paging'] | undefined {
  for (const [param, value] of [...sent].filter(([, text]) => /^\d+$/.test(text))) {
    const name = wordsOf(param);
    if (/^(p|page( number| no| index)?)$/.test(name))
      return { style: 'page', param, firstPage: value === '0' ? 0 : undefined };
    if (/\b(offset|skip)$|^start( at| index)?$/.test(name))
      return { style: 'offset', param, firstOffset: value === '1' ? 1 : undefined };
  }
  return undefined;
}

function nextUrlIn(page: Page): URL | undefined {
  const links = [...page.envelope].flatMap(([path, value]) => (/next/i.test(path) ? [String(value)] : []));
  const link = [nextLinkOf(page), ...links].find((it) => it?.includes('?') && URL.canParse(it, page.url.href));
  return link ? new URL(link, page.url) : undefined;
}

/** Where all the rows fit on one page, a smaller one shows how the API leads on. */
function askedWalk(listing: Listing, id: string, replies: Reply[]): Pick<Walk, 'questions' | 'next'> & Partial<Step> {
  const { first } = listing;
  const size = sizeParamIn(first.params);
  const [small, second] = ['small-page', 'next-page'].map((topic) => {
    const reply = replies.find((it) => it.topic === topic);
    return reply && pageIn(reply, first, listing);
  });
  const url = small && nextUrlIn(small);
  const { envelope } = small ?? first;
  return {
    next: pathsOfSign('next', envelope)[0] ?? pathsOfSign('cursor', envelope)[0],
    ...(small && second && stepBetween(small, second, id)),
    questions: where<Question>(
      [size, { topic: 'small-page', changes: { [size ?? '']: '2' } }],
      [url, { topic: 'next-page', changes: Object.fromEntries(url?.searchParams ?? []) }],
    ),
  };
}

/** `unseen` is what the client sent to an earlier draft and never to the API. `like` is a listing with the same signs. */
function guessedWalk(listing: Listing, id: string, replies: Reply[], unseen: Params, like?: Step): Walk {
  const { first } = listing;
  const asked = askedWalk(listing, id, replies);
  const guess = (paging: Step['paging'], evidence: string, next?: string): Walk => ({
    paging,
    next,
    evidence,
    steps: [],
    questions: asked.questions,
  });
  const named = byName(new Map([...first.params, ...unseen]));
  const [cursor] = [...unseen].find(([, value]) => !timeFormatOf(value)) ?? [];
  if (asked.paging) return guess(asked.paging, 'a smaller page led on in this way', asked.next);
  if (like) return guess(like.paging, 'no second page was seen; another listing pages in this way', like.next);
  if (named) return guess(named, "no second page was seen; the parameter's name");
  if (asked.next) return guess({ style: 'cursor', param: cursor }, 'no second page was seen', asked.next);
  // A size that no client can get past would lose rows in the real API too, so it must not be served as no paging.
  if (sizeParamIn(first.params))
    return guess({ style: cursor ? 'last-id' : 'offset', param: cursor }, 'no second page was seen');
  return guess({ style: 'none' }, 'all rows came in one answer, with no sign of pages');
}

export function inferWalk(listing: Listing, id: string, replies: Reply[], unseen: Params, like?: Step): Walk {
  const pairs = pairsOf(listing.pages);
  if (listing.first.connection && isRelayList(listing.records)) {
    const steps = pairs.filter(({ to }) => to.params.get('after'));
    return { paging: { style: 'cursor' }, steps, evidence: 'a Relay connection' };
  }
  const best = commonestWalk(pairs, id);
  const byTimeAlone = best?.doubt !== undefined && best.paging.style === 'tuple';
  if (best && !byTimeAlone) {
    const asked = replies.flatMap((reply) => pageIn(reply, listing.first, listing) ?? []);
    const walk = withOwnPath(withCountTested(best, [...listing.pages, ...asked], id));
    return { ...walk, evidence: 'the client went from page to page in this way' };
  }
  const bringsMore = ({ from, to }: Steps[number]): boolean =>
    to.rows.some((row) => !from.rows.some((it) => String(getPath(it, id)) === String(getPath(row, id))));
  if (!best?.steps.some(bringsMore)) return guessedWalk(listing, id, replies, unseen, like);
  // The time is then a filter like any other, whose bound decides whether tied rows are lost.
  return { paging: { style: 'offset' }, steps: [], evidence: 'made up, since the client pages by a time filter alone' };
}
