// What a client meets beside its listings: credentials, rate limits, and calls that get a fixed answer.
import { listNames } from '#harness/output/text/rows.js';
import { type Exchange, headerOf } from '#recordings/messages/exchange.js';
import { callsOf } from '#recordings/traffic/calls.js';
import type { Page } from '#recordings/traffic/listings.js';
import { jsonIn, leavesOf, looksLikeId } from '#recordings/traffic/values.js';
import {
  getPath,
  groupBy,
  type HttpReply,
  type HttpRequest,
  type Json,
  type ProfileInput,
  parseJson,
  stringifyJson,
} from '#shared';
import { type Draft, where } from './draft.js';

type SideCall = NonNullable<ProfileInput['sideCalls']>[number];
type Answered = { request: HttpRequest; response: HttpReply };

const MOST_SIDE_CALLS = 100;
const FEED = /\/(changes|events|delta|history)(\.json)?\/?$/;
const MOST_BYTES = 200_000;
/** With more paths than this that differ only in an id, one answer serves for every id. */
const MOST_IDS = 1;
/** Headers that say nothing to a client, or that the simulation sets itself. */
const PLAIN_HEADER =
  /^(date|server|vary|via|etag|expires|pragma|allow|link|last-modified|cache-control|alt-svc|retry-after|nel|report-to|syncproof-held)$|^(content-|access-control-|strict-|cross-origin|x-(frame|xss|content|powered|cache))|policy|rate-?limit/;

/** Optional, so that a test needs no real credential. */
function authOf({ requestHeaders }: Page): ProfileInput['auth'] {
  if ('authorization' in requestHeaders) return { type: 'bearer', optional: true };
  const header = Object.keys(requestHeaders).find((name) => /^[\w-]*(api-?key|token)$/.test(name));
  return header ? { type: 'header', header, optional: true } : undefined;
}

function rateLimitOf({ responseHeaders }: Page): ProfileInput['rateLimit'] {
  if ('ratelimit-policy' in responseHeaders) return 'ietf';
  return 'x-ratelimit-reset' in responseHeaders ? 'github' : 'retry-after';
}

/** A cookie keeps its name alone. Its domain would not be the simulation's. */
function headersOf({ request, response }: Answered, isJson: boolean): SideCall['headers'] {
  const own = Object.entries(response.headers).flatMap(([name, value]) => {
    const [text = ''] = [value].flat();
    if (name === 'set-cookie') return [[name, `${text.replace(/=.*/s, '')}=made-up; Path=/`]];
    const isKept = name === 'content-type' ? !isJson && response.body.length > 0 : !PLAIN_HEADER.test(name);
    return isKept && /^[\w-]+$/.test(name) ? [[name, text.replace(new URL(request.url).origin, '{base}')]] : [];
  });
  return own.length > 0 ? Object.fromEntries(own) : undefined;
}

/** The parameters that tell this call from the others on its path, a listing's pages among them. */
function requiredOf({ request }: Answered, rivals: URL[]): string[] | undefined {
  const own = [...new URL(request.url).searchParams].filter(
    ([name, value]) =>
      /^[\w ,.*()/-]{1,200}$/.test(value) &&
      !/redacted/i.test(value) &&
      rivals.some((it) => it.searchParams.get(name) !== value),
  );
  return own.length > 0 ? own.map(([name, value]) => `${name}=${value}`) : undefined;
}

function sideCallOf(answered: Answered, path: string, rivals: URL[]): SideCall {
  const { request, response } = answered;
  const text = response.body.toString().replaceAll(new URL(request.url).origin, '{base}');
  const isJson = jsonIn(response.body) !== undefined && !headerOf(response, 'content-type').startsWith('text/');
  return {
    method: request.method as SideCall['method'],
    path,
    required: requiredOf(answered, rivals),
    status: response.status === 200 ? undefined : response.status,
    headers: headersOf(answered, isJson),
    body: isJson ? parseJson(text) : text || undefined,
  };
}

function sideCallsOf(others: Answered[], pages: Page[]): SideCall[] {
  const folded = ({ request }: Answered): string =>
    new URL(request.url).pathname
      .split('/')
      .map((it, at) => (looksLikeId(it) ? `{id${at}}` : it))
      .join('/');
  const routes = groupBy(others, (it) => `${it.request.method} ${folded(it)}`);
  return [...routes.values()].flatMap((all) => {
    const best = all.find(({ response }) => response.status < 400) ?? (all[0] as Answered);
    const urlOf = ({ request }: Answered): URL => new URL(request.url);
    const { pathname } = urlOf(best);
    if (new Set(all.map((it) => urlOf(it).pathname)).size > MOST_IDS) return [sideCallOf(best, folded(best), [])];
    const listed = pages
      .filter(({ url, method }) => url.pathname === pathname && method === best.request.method)
      .map(({ url }) => url);
    const answers = [
      ...new Map(
        all
          .filter(({ response }) => response.status === best.response.status)
          .map((it) => [it.response.body.toString(), it]),
      ).values(),
    ];
    const rivalsOf = (own: Answered): URL[] => [...listed, ...answers.filter((it) => it !== own).map(urlOf)];
    const path = pages.length > 1 && folded(best) !== pathname && listed.length === 0 ? folded(best) : pathname;
    const calls = answers
      .map((it) => sideCallOf(it, path, rivalsOf(it)))
      .filter(({ required }) => required || listed.length === 0);
    // The first that fits answers, so the most demanding come first.
    return [...new Map(calls.map((it) => [String(it.required), it])).values()].sort(
      (a, b) => (b.required?.length ?? 0) - (a.required?.length ?? 0),
    );
  });
}

export interface Surroundings extends Draft {
  /** The data of GraphQL queries that list nothing. */
  data: [path: string, value: Json][];
  /** Why some call gets no answer, where that is so. */
  differs?: string;
}

/** `others` is the exchanges that are no page or row of a stream. */
export function inferSurroundings(others: Exchange[], pages: [Page, ...Page[]]): Surroundings {
  const [first] = pages;
  const isListed = ({ request }: Exchange): boolean =>
    pages.some(({ url, method }) => method === request.method && url.href === request.url);
  // A failure that may pass is a fault, which scenarios make themselves. A listing's own redirects and errors are no fixed answers.
  const answered = others.filter(
    (it): it is Exchange & Answered =>
      it.response !== undefined &&
      it.response.status < 500 &&
      ![401, 408, 429].includes(it.response.status) &&
      !isListed(it) &&
      !(it.response.status >= 300 && pages.some(({ url }) => url.pathname === new URL(it.request.url).pathname)),
  );
  const queries = callsOf(others).filter(
    ({ isGraphql, url }) => isGraphql && first.connection && url.pathname === first.url.pathname,
  );
  const renewal = answered.find(
    ({ request, response }) => request.method === 'POST' && getPath(jsonIn(response.body), 'access_token'),
  );
  const all = sideCallsOf(answered, pages);
  const kept = all.filter(({ body }) => stringifyJson(body ?? '').length <= MOST_BYTES).slice(0, MOST_SIDE_CALLS);
  const leftOut = listNames(all.filter((it) => !kept.includes(it)).map(({ path }) => path));
  // A client that follows a feed would never see a write, since a fixed answer has none.
  const feed = kept.find(
    ({ path, body }) =>
      FEED.test(path) && leavesOf(body ?? null).some(([, it]) => Array.isArray(it) && it.length === 0),
  );
  const auth = authOf(first);
  return {
    api: {
      sideCalls: kept.length > 0 ? kept : undefined,
      auth: auth && { ...auth, tokenPath: renewal && new URL(renewal.request.url).pathname },
      rateLimit: rateLimitOf(first),
    },
    evidence: { sideCalls: kept.length > 0 ? 'as the API answered them' : undefined },
    data: queries.flatMap(({ index }) =>
      leavesOf(getPath(jsonIn((others[index] as Answered).response.body), 'data') ?? {}, 'data'),
    ),
    differs: where(
      [leftOut, `These answers are too large or too many for sideCalls: ${leftOut}.`],
      [
        feed && pages.every(({ url }) => url.pathname === first.url.pathname),
        `${feed?.path} seems to list changes, but listed none. Describe it in api.also.`,
      ],
    )[0],
  };
}
