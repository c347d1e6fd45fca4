// Which of the listings in some traffic are streams, and the description of each.
import { listNames } from '#harness/output/text/rows.js';
import type { Call, Params } from '#recordings/traffic/calls.js';
import { type Family, familiesIn } from '#recordings/traffic/families.js';
import { asListing, group, type Listing } from '#recordings/traffic/listings.js';
import { InputError } from '#shared';
import { withDetails } from './details.js';
import { joined } from './draft.js';
import { type Described, describeListing } from './listing-profile.js';
import { type Related, relate } from './relations.js';
import type { Reply } from './seen.js';
import { withStatementsSplit } from './statements.js';

export interface Stream extends Related, Described {
  /** The calls that it answers. */
  calls: Call[];
}

/** What is known beside the client's own traffic. A listing goes by the index of its first call that had rows. */
export interface Known {
  id?: string;
  /** The path of the one listing to describe, where there are several. */
  path?: string;
  /** The path of the base URL that the client was given. */
  basePath?: string;
  replies?: Map<number, Reply[]>;
  /** What the client sent to an earlier draft, and never to the API. */
  unseen?: Map<number, Params>;
  /** What the client's output calls the rows of each listing. */
  names?: Map<number, string>;
}

type Found = Described & Pick<Stream, 'family' | 'calls'>;

function described(family: Family, calls: Call[], { id, replies, unseen }: Known, like?: Described): Found {
  const { first, pages } = family.listing;
  const beside = { id, replies: replies?.get(first.index), unseen: unseen?.get(first.index), like: like?.walk };
  const listed = describeListing(family.listing, beside);
  const detailed = first.connection ? undefined : withDetails(family.listing, listed.profile.fields.id, calls);
  if (!detailed) return { ...listed, family, calls: pages };
  const whole = describeListing(detailed.listing, beside);
  const details = { api: { details: detailed.details }, evidence: { details: 'the client fetched each row there' } };
  return {
    ...whole,
    ...joined(whole, details),
    family: { ...family, listing: detailed.listing },
    calls: [...pages, ...detailed.calls],
  };
}

/** A listing that never had a second page is taken to page as another does only where it shows the same signs of it. */
function pagedLike({ first, records }: Listing, own: Described, others: Described[]): Described | undefined {
  return others.find(({ walk, profile: { response, limit } }) => {
    const signs = [response.next, response.hasMore, response.done].filter((path) => path !== undefined);
    if (walk.steps.length === 0 || (response.records ?? '') !== records) return false;
    const isShown = (path: string): boolean => first.envelope.has(path) || path === own.walk.next;
    return signs.length > 0 ? signs.some(isShown) : first.params.has(limit.param);
  });
}

const sizeOf = ({ pages }: Listing): number => pages.reduce((sum, { rows }) => sum + rows.length, 0);

/** The listing at a path, or the one with the most rows, as the only stream. */
function soleStream(calls: Call[], origin: string, known: Known): Stream {
  const listings = group(calls)
    .flatMap((own) => asListing([own]) ?? [])
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const listing = listings.find(({ first }) => known.path === undefined || first.url.pathname === known.path);
  if (!listing) {
    const paths = listNames(listings.map(({ first }) => first.url.pathname));
    const problem = paths
      ? `has no listing at "${known.path}". Its listings are: ${paths}`
      : 'has no answer with a list of JSON rows. The client must read some, and a recording must have their bodies';
    throw new InputError('no-listing', `${origin} ${problem}.`);
  }
  const family = { listing, segments: [], places: new Map() };
  return { ...described(family, calls, known), name: 'rows', path: listing.first.url.pathname, names: new Map() };
}

export function findStreams(
  whole: Call[],
  origin: string,
  known: Known,
): { streams: [Stream, ...Stream[]]; leftOut: string[] } {
  const calls = withStatementsSplit(whole);
  const leftOut: string[] = [];
  const leave = ({ listing }: Family, why: string): void => {
    if (listing.pages.length > 1)
      leftOut.push(`${listing.first.url.pathname} gets a fixed answer and is not tested, since ${why}.`);
  };
  const all = (known.path === undefined ? familiesIn(calls) : []).flatMap((family) => {
    try {
      return [described(family, calls, known)];
    } catch (error) {
      if (!(error instanceof InputError && error.code === 'no-id')) throw error;
      leave(family, 'no field of its rows looks like an id');
      return [];
    }
  });
  const streams: Stream[] = [];
  for (const own of all) {
    const { family, walk, profile } = own;
    // A row that is fetched by its id may hold a list of its own.
    if (streams.some((it) => it.calls.some(({ index }) => index === family.listing.first.index))) continue;
    const like = walk.steps.length === 0 ? pagedLike(family.listing, own, all) : undefined;
    const related = relate(family, streams, known.names?.get(family.listing.first.index));
    // A short list with no times and no parent is a look-up, such as the fields of a schema, which clients do not store.
    const isSynced =
      walk.steps.length > 0 || like || profile.fields.modified || profile.fields.created || profile.details;
    if (typeof related === 'string') leave(family, related);
    else if (isSynced || related.parent)
      streams.push({ ...related, ...(like ? described(family, calls, known, like) : own) });
  }
  const [first, ...others] = streams;
  return first
    ? { streams: [first, ...others], leftOut }
    : { streams: [soleStream(calls, origin, known)], leftOut: [] };
}
