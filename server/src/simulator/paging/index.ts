import type { PositionKind, Profile } from '#shared';
import { Refusal } from '#wire/refusal.js';
import type { Page } from '../../model/page.js';
import type { Feed, Position } from '../../model/query.js';
import type { Params } from '../params.js';
import { cursor } from './cursor.js';
import { lastId } from './last-id.js';
import { offset } from './offset.js';
import { pageNumber } from './page-number.js';
import type { PagingContext, PagingStyle, ReadingContext } from './style.js';
import { time } from './time.js';
import { readTuple } from './tuple.js';

/** A tuple takes two parameters and can stand beside any style, so it is read apart. Its marker is the last id. */
const STYLES: Record<PositionKind, PagingStyle> = {
  cursor,
  'last-id': lastId,
  offset,
  page: pageNumber,
  time,
  tuple: lastId,
  none: { read: () => ({}), next: () => '' },
};

/** The feed at `changes` has cursors, however the listing is paged. */
export function styleOf(feed: Feed, { paging, events }: Profile): PagingStyle {
  return feed === 'changes' && !events ? cursor : STYLES[paging.kind];
}

/** Of the ways that a request gives its position, the listing's own style wins: a next link may carry a second one. */
export function readPosition(params: Params, feed: Feed, context: Omit<ReadingContext, 'param'>): Position {
  const { paging, sync } = context.profile;
  const rival =
    params.has(paging.param) && [...(paging.tuple ?? []), paging.before].find((name) => name && params.has(name));
  if (rival) throw new Refusal(400, 'bad-parameter', `Send ${paging.param} or ${rival}, not both.`);
  const ways: [string | undefined, PagingStyle][] = [
    [paging.param, styleOf(feed, context.profile)],
    [sync?.param, cursor],
    [paging.offset, offset],
    [paging.page, pageNumber],
    [paging.before, lastId],
  ];
  for (const [param, style] of ways) {
    const text = param === undefined ? undefined : params.get(param);
    if (param === undefined || text === undefined) continue;
    const position = style.read(text, { ...context, param });
    if (Object.keys(position).length > 0) return param === paging.before ? { before: position.after } : position;
  }
  return readTuple(params, context) ?? {};
}

export function nextMarker(page: Page, context: PagingContext): string | number {
  const marker = styleOf(page.query.feed, context.profile).next(page, context);
  return context.profile.paging.asText ? String(marker) : marker;
}
