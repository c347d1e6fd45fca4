import type { Params } from '#recordings/traffic/calls.js';
import type { Listing } from '#recordings/traffic/listings.js';
import type { Step } from '#recordings/traffic/step.js';
import { getPath, isTombstone, type Profile, type ProfileInput, type Row, resolveApi } from '#shared';
import { type Draft, joined } from './draft.js';
import { inferEnvelope } from './envelope.js';
import { inferFields, inferId } from './fields.js';
import { inferFilters } from './filters.js';
import { inferLimits } from './limits.js';
import { inferOrder } from './order.js';
import { inferCursorDoubts, inferPaging } from './paging.js';
import { inferLateDeletes, inferParameters } from './parameters.js';
import { inferBrokenPromises } from './promises.js';
import { isSame, pageIn, type Reply, type Seen, seenOf } from './seen.js';
import { inferWalk, type Walk } from './walk.js';

export interface Described extends Required<Draft> {
  /** With the first value of each unknown. */
  profile: Profile;
  walk: Walk;
  seen: Seen;
  /** Each live row once. */
  samples: Row[];
  /** Members of the answers that change from page to page, and are served with one value. */
  frozen: string[];
}

/** What is known of a listing beside the client's own traffic. */
export interface Beside {
  id?: string;
  replies?: Reply[];
  /** What the client sent to an earlier draft, and never to the API. */
  unseen?: Params;
  /** How a listing with the same signs pages, for one that had no second page. */
  like?: Step;
}

function profileOf({ api }: Draft): Profile {
  return resolveApi({ api: api as ProfileInput }, `The profile inferred for ${api.path}`).profile;
}

function samplesOf({ pages }: Listing, profile: Profile): Row[] {
  const rows = pages.flatMap((page) => page.rows);
  const live = rows.filter((row) => !isTombstone(row, profile));
  return [
    ...new Map((live.length > 0 ? live : rows).map((row) => [String(getPath(row, profile.fields.id)), row])).values(),
  ];
}

/** The parameters that a profile gives a meaning. */
function paramsOf({ paging, sync, limit, order, filters, send }: Profile): string[] {
  const names = [paging.param, ...(paging.tuple ?? []), sync?.param, limit.param, order.param, order.directionParam];
  return [...names, ...filters.map(({ param }) => param), ...Object.keys(send)].filter((it) => it !== undefined);
}

/** The profile of one listing. Each part is inferred with the parts before it at hand. */
export function describeListing(
  listing: Listing,
  { id: givenId, replies = [], unseen = new Map(), like }: Beside,
): Described {
  const { first, pages } = listing;
  const { connection, url, method, bodyKind, keywords } = first;
  const id = inferId(listing, givenId);
  const walk = inferWalk(listing, id, replies, unseen, like);
  const paging = inferPaging(listing, walk);
  const seen = seenOf(listing, walk.steps, paging.ends, replies);
  const answered = replies.flatMap((reply) => (reply.topic === 'bound' && pageIn(reply, first, listing)) || []);
  const fields = inferFields(
    [...pages, ...answered].flatMap(({ rows }) => rows),
    id,
    first,
    walk.sortField,
  );
  const request = connection
    ? { graphql: { connection } }
    : method === 'POST'
      ? { method: 'POST' as const, body: bodyKind }
      : {};
  const start = joined({ api: { path: url.pathname, ...request, keywords } }, paging, fields);

  const limits = inferLimits(seen, profileOf(start));
  const sized = profileOf(joined(start, limits));
  const filters = inferFilters(seen, { fields: fields.clocks, profile: sized }, paramsOf(sized), unseen);
  const filtered = profileOf(joined(start, limits, filters));
  const order = inferOrder(seen, filtered, paramsOf(filtered), walk.sortField);
  const ordered = profileOf(joined(start, limits, filters, order));
  const rest = inferParameters(seen, ordered, paramsOf(ordered));
  const envelope = inferEnvelope(seen, ordered);
  const promises = inferBrokenPromises(seen, ordered);
  const later = joined(inferLateDeletes(seen, ordered), inferCursorDoubts(seen, paging.ends, walk, ordered));
  const all = joined(start, limits, filters, order, later, rest, envelope, promises);

  const byValue = [promises, paging, filters, order, limits, rest].flatMap(({ questions = [] }) => questions);
  const questions = byValue.filter((question) => !replies.some((reply) => isSame(reply, question)));
  const profile = profileOf(all);
  return { ...all, questions, profile, walk, seen, samples: samplesOf(listing, profile), frozen: envelope.frozen };
}
