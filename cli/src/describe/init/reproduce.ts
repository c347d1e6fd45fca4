// Tries a drafted stream on the requests that it was drafted from.
import type { Exchange } from '#recordings/messages/exchange.js';
import { callsOf, nextLinkOf, withParams } from '#recordings/traffic/calls.js';
import { type Page, pageOf } from '#recordings/traffic/listings.js';
import { Source } from '#server/source/source.js';
import {
  getPath,
  type HttpRequest,
  type ProfileInput,
  plural,
  type Row,
  settled,
  someOf,
  stringifyJson,
} from '#shared';
import type { Pass } from './seen.js';
import type { Stream } from './streams.js';
import { microsOf } from './times.js';

/** The listings of one stream have one profile, so a few of them show what all would. */
const MOST_LISTINGS = 3;
const CHANGES_APART = /(^|\.)(modified|updated|removed|deleted)$/;

/** The client's request for a page, with the simulation's own cursor or link in place of the API's. */
function requestFor(
  page: Page,
  before: Page | undefined,
  { profile }: Stream,
  exchanges: Exchange[],
): HttpRequest | undefined {
  const { paging, response } = profile;
  const recorded = { ...(exchanges[page.index] as Exchange).request, url: page.url.href };
  if (!before) return recorded;
  const next = paging.style === 'link' ? nextLinkOf(before) : before.envelope.get(response.next ?? '');
  const isLinked = paging.style === 'link' || paging.style === 'next-url';
  if (!isLinked && paging.style !== 'cursor' && paging.style !== 'time') return recorded;
  if (!next) return undefined;
  return isLinked
    ? { ...recorded, url: new URL(String(next), page.url).href }
    : withParams(recorded, page, { [paging.param]: String(next) });
}

/** The simulation's pages for a pass, or its refusal. */
function replay({ pages }: Pass, source: Source, stream: Stream, exchanges: Exchange[]): Page[] | string {
  const given: Page[] = [];
  for (const page of pages) {
    const request = requestFor(page, given.at(-1), stream, exchanges);
    if (!request) break;
    const { origin, pathname, search } = new URL(request.url);
    const reply = source.handle({ ...request, base: origin, path: pathname, search: search.slice(1) });
    const headers = Object.fromEntries(
      Object.entries(reply.headers).map(([name, value]) => [name.toLowerCase(), value]),
    );
    const [call] = callsOf([{ request, response: { ...reply, headers } }]);
    const refusal = source.journal.entries.at(-1)?.error;
    if (refusal || !call)
      return `It refuses a recorded request for ${pathname}: ${refusal?.message ?? `status ${reply.status}`}`;
    given.push(pageOf(call, stream.family.listing));
  }
  return given;
}

function differenceInListing(passes: Pass[], stream: Stream, exchanges: Exchange[]): string | undefined {
  const { fields, path, paging, sync } = stream.profile;
  const idOf = (row: Row): string => String(getPath(row, fields.id));
  const timeOf = (row: Row): number => microsOf(getPath(row, fields.modified ?? fields.created ?? '')) ?? 0;
  const all = passes.flatMap(({ rows }) => rows);
  const latest = new Map(all.map((row) => [idOf(row), row]));
  const api = settled(stream.api) as ProfileInput;
  const selectors = [...stream.family.places.keys()].filter((it) => typeof it === 'string');
  const source = new Source({
    api: { ...api, ignore: [...(api.ignore ?? []), ...selectors], path: passes[0]?.pages[0].url.pathname },
    data: [...latest.values()],
  });
  const edited = new Set(all.filter((row) => timeOf(row) !== timeOf(latest.get(idOf(row)) as Row)).map(idOf));

  // A position that the client kept from an earlier run is the real API's, and means nothing to the simulation.
  const isResumed = ({ params }: Pass): boolean =>
    paging.kind === 'cursor' && Boolean(params.get(paging.param) || params.get(sync?.param ?? ''));
  for (const [at, pass] of passes.entries()) {
    const given = isResumed(pass) ? [] : replay(pass, source, stream, exchanges);
    if (typeof given === 'string') return given;
    const lacking = [...pass.pages[0].envelope].filter(
      ([name, value]) => given[0]?.rows.length && value && !given[0].envelope.has(name),
    );
    if (lacking.length > 0)
      return `Its pages of ${path} lack ${someOf(
        lacking.map(([name]) => name),
        3,
      )}.`;
    // Which rows a filter on a time that they do not show lets through cannot be worked out from the rows.
    const isBlind = stream.profile.filters.some(({ param, field }) => field === '{modified}' && pass.params.has(param));
    if (!pass.isWhole || given.length === 0 || isBlind) continue;
    const earlier = passes.slice(0, at + 1).flatMap(({ rows }) => rows);
    const [known, newest] = [new Set(earlier.map(idOf)), earlier.reduce((most, row) => Math.max(most, timeOf(row)), 0)];
    const isLater = (row: Row): boolean => !known.has(idOf(row)) && timeOf(row) > newest;
    const ids = (rows: Row[]): Set<string> =>
      new Set(rows.filter((row) => !isLater(row) && !edited.has(idOf(row))).map(idOf));
    const [real, simulated] = [ids(pass.rows), ids(given.flatMap(({ rows }) => rows))];
    if (real.size === simulated.size && [...real].every((id) => simulated.has(id))) continue;
    const names = stringifyJson([...pass.params.keys()]);
    return `For a recorded listing of ${path}, with the parameters ${names}, its rows are not the API's: it gives ${plural(simulated.size, 'row')}, and the API gave ${real.size}.`;
  }
  return undefined;
}

/** The first way in which the simulation answers the recorded requests otherwise than the API did. */
export function differenceIn(stream: Stream, exchanges: Exchange[]): string | undefined {
  const { seen, walk } = stream;
  if (walk.doubt) return walk.doubt;
  const [apart] =
    [...seen.base.pages[0].envelope].find(([path, it]) => Array.isArray(it) && CHANGES_APART.test(path)) ?? [];
  if (apart)
    return `The API lists changes apart, in "${apart}". Describe that with api.sync, response.updated and response.deleted.`;
  const members = new Set(
    [seen.base, ...seen.passes].filter(({ rows }) => rows.length > 0).map(({ pages }) => pages[0].member),
  );
  return [...members]
    .slice(0, MOST_LISTINGS)
    .map((member) =>
      differenceInListing(
        seen.passes.filter(({ pages }) => pages[0].member === member),
        stream,
        exchanges,
      ),
    )
    .find(Boolean);
}
