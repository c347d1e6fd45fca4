// How each style of paging finds the start of the next page.
import { clip, isNumeric, type Profile } from '#shared';
import { nextLinks } from '#wire/link-header.js';
import { type Answer, badAnswer, header } from '../calls/answer.js';
import { httpUrl } from '../calls/url.js';
import { valueAt } from './envelope.js';
import { nextMarkerOf } from './next-marker.js';
import type { Pager } from './pager.js';
import { tuple } from './tuple.js';

const cursor: Pager = (page, profile) => {
  const marker = nextMarkerOf(page, profile);
  return marker === undefined ? undefined : { [profile.paging.param]: marker };
};

/** Where the missing marker is what ends a listing, the source's own number is followed, in its own spelling. */
function stated(count: Pager): Pager {
  return (page, profile) => {
    if (profile.paging.end !== 'no-next') return count(page, profile);
    const marker = nextMarkerOf(page, profile);
    if (marker !== undefined && profile.paging.style !== 'last-id' && !/^\d+$/.test(marker)) {
      throw badAnswer(page.answer, `has no number at "${profile.response.next}"`);
    }
    const given = valueAt(page, profile.response.next);
    return marker === undefined ? undefined : { [profile.paging.param]: isNumeric(given) ? given : marker };
  };
}

/** Counts the rows that came, not the rows that were asked for: a source may send fewer. */
const offset = stated(({ depth }, { paging }) => ({ [paging.param]: paging.firstOffset + depth.rows }));

const page = stated(({ depth }, { paging }) => ({ [paging.param]: paging.firstPage + depth.pages }));

const lastId = stated(({ items }, { paging }) =>
  items.length > 0 ? { [paging.param]: String(items.at(-1)?.key) } : undefined,
);

function resolveNext(answer: Answer, next: string | undefined): URL | undefined {
  if (next === undefined) return undefined;
  const url = httpUrl(next, answer.request.url);
  if (!url) throw badAnswer(answer, 'names a next page that is not an http or https URL');
  return url;
}

const nextUrl: Pager = (page, profile) => resolveNext(page.answer, nextMarkerOf(page, profile));

const link: Pager = ({ answer }) => {
  const text = header(answer, 'link') ?? '';
  const targets = nextLinks(text);
  if (targets) return resolveNext(answer, targets[0]);
  throw badAnswer(answer, `has a Link header that cannot be read: ${clip(text.replace(/\?[^>]*/g, '?…'))}`);
};

export const PAGERS: Record<Profile['paging']['style'], Pager> = {
  cursor,
  time: cursor,
  tuple,
  'last-id': lastId,
  offset,
  page,
  link,
  'next-url': nextUrl,
  none: () => undefined,
};
