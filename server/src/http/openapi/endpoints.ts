import { type Filter, formatCount, type PositionKind, type Profile, type StreamSpec, stringifyJson } from '#shared';
import { subjectOf } from '../../model/bound.js';
import type { Feed } from '../../model/query.js';
import { listingsOf, methodsOf, pathsOf } from '../../simulator/listings.js';
import { knownParams } from '../../simulator/params.js';

export interface Parameter {
  name: string;
  description: string;
  /** JSON Schema. */
  schema: Record<string, unknown>;
}

/** One call of a source's API. */
export interface Endpoint {
  method: NonNullable<Profile['sideCalls'][number]['method']>;
  path: string;
  summary: string;
  parameters: Parameter[];
  /** Set where it answers with pages. */
  feed?: Feed;
  status: number;
  /** The shape of the API that it is part of, which may be one of `also`. */
  profile: Profile;
  /** What each placeholder of the path stands for, where it chooses a listing. */
  segments?: Record<string, string>;
}

const TEXT = { type: 'string' };
const INTEGER = { type: 'integer' };
const TESTS = {
  gt: 'above',
  gte: 'at or above',
  lt: 'below',
  lte: 'at or below',
  eq: 'equal to',
  ne: 'not',
  in: 'one of',
};

function pagingParameters({ limit, paging, response }: Profile, kind: PositionKind): Parameter[] {
  const size = `Rows on a page: ${limit.default} by default, and at most ${formatCount(limit.max)}.`;
  const inUrl = paging.style === 'link' || paging.style === 'next-url';
  const positions = {
    cursor: [inUrl ? 'As in the URL of the next page.' : `The "${response.next}" of an earlier answer.`, TEXT],
    'last-id': ['The id of the last row of the page before.', TEXT],
    time: [`The "${response.next}" of an earlier answer.`, TEXT],
    offset: ['How many rows to pass over.', INTEGER],
    page: [`The number of the page, from ${paging.firstPage}.`, INTEGER],
  } as const;
  const first = { name: limit.param, description: size, schema: { ...INTEGER, minimum: 1, default: limit.default } };
  if (kind === 'none') return [];
  if (kind === 'tuple' || !paging.param) return [first];
  const [description, schema] = positions[kind];
  return [first, { name: paging.param, description, schema }];
}

function tupleParameters({ paging, fields }: Profile): Parameter[] {
  if (!paging.tuple) return [];
  const [key, id] = paging.tuple;
  const spelled = `The position spelled out: rows that sort after (${key}, ${id}).`;
  return [
    { name: key, description: spelled, schema: fields.tick ? INTEGER : TEXT },
    { name: id, description: `Without it, rows that tie with ${key} are passed over.`, schema: TEXT },
  ];
}

function orderParameters({ order: { param, choices, directionParam, directions, template } }: Profile): Parameter[] {
  const parameter = (name: string | undefined, what: string, values: string[]): Parameter[] =>
    name
      ? [{ name, description: `${what}: ${values.join(', ')}.`, schema: template ? {} : { ...TEXT, enum: values } }]
      : [];
  return [
    ...parameter(param, 'The order', Object.keys(choices)),
    ...parameter(directionParam, 'The direction', directions),
  ];
}

function describeFilter({ field, op, prefix, shape, any, default: preset }: Filter): string {
  const test = `Only rows whose ${field} is ${TESTS[op]} ${prefix ? `X, for "${prefix}X"` : 'this'}`;
  const notes = [preset && `By default "${preset}".`, any && `"${any}" gives every row.`];
  return [`${test}${shape ? ', such as 2026-06' : ''}.`, ...notes].filter(Boolean).join(' ');
}

/** Filters that differ by prefix share one parameter. */
function filterParameters(profile: Profile): Parameter[] {
  return [...new Set(profile.filters.map(({ param }) => param))].map((name) => {
    const filters = profile.filters.filter(({ param }) => param === name);
    const isTick = filters.every((filter) => !filter.prefix && subjectOf(filter, profile) === 'tick');
    return { name, description: filters.map(describeFilter).join(' '), schema: isTick ? INTEGER : TEXT };
  });
}

/** Words for the parameters that need no more than a line. */
function notesOn({ paging, limit, where, select, sync, response, deletes }: Profile): [string | undefined, string][] {
  const shown = Array.isArray(deletes.shown) ? deletes.shown : [];
  return [
    [paging.offset, 'How many rows to pass over.'],
    [paging.page, `The number of the page, from ${paging.firstPage}.`],
    [paging.before, 'The id of the first row of the page after.'],
    [limit.total, 'The most rows of the whole listing.'],
    [where?.param, `A condition, of clauses like ${stringifyJson(where?.clause[0])}.`],
    [select?.param, 'The fields to send.'],
    [sync?.param, `The "${sync?.next}" of an earlier listing, for the rows written since.`],
    [response.totalParam, `With true, the answer has "${response.total}".`],
    ...shown.map((it): [string, string] => [it.replace(/=.*/, ''), 'Lists deleted rows too.']),
  ];
}

/** The parameters as a request carries them: a statement is one, whatever its keywords. */
function listingParameters(profile: Profile): Parameter[] {
  const { paging, keywords, graphql } = profile;
  const detailed = [
    ...pagingParameters(profile, paging.kind),
    ...tupleParameters(profile),
    ...orderParameters(profile),
    ...filterParameters(profile),
  ];
  const notes = new Map(notesOn(profile));
  const all = knownParams(profile).map(
    (name) =>
      detailed.find((it) => it.name === name) ?? { name, description: notes.get(name) ?? 'Needed.', schema: {} },
  );
  if (graphql) {
    const description = `A query of ${graphql.connection}, whose arguments are ${all.map(({ name }) => name).join(', ')}.`;
    return [
      { name: 'query', description, schema: TEXT },
      { name: 'variables', description: "The values of the query's variables.", schema: { type: 'object' } },
    ];
  }
  const statements = Object.entries(keywords).map(([name, words]) => {
    const parts = all.filter((it) => it.name === name || words.includes(it.name));
    return { name, description: parts.map((it) => `${it.name}: ${it.description}`).join(' '), schema: TEXT };
  });
  const inStatements = Object.entries(keywords).flat(2);
  return [...statements, ...all.filter(({ name }) => !inStatements.includes(name))];
}

function feedEndpoints(profile: Profile): Endpoint[] {
  const { changes, events } = profile;
  const summary = events ? 'An event for each write.' : 'The rows, a page at a time.';
  const feeds: Omit<Endpoint, 'method' | 'status' | 'profile'>[] = pathsOf(profile).map((path) => ({
    feed: 'rows',
    path,
    summary,
    parameters: listingParameters(profile),
  }));
  if (changes) {
    const summary = 'Every insert, update and delete, in order.';
    feeds.push({ feed: 'changes', path: changes, summary, parameters: pagingParameters(profile, 'cursor') });
  }
  const methods = methodsOf(profile).toReversed() as Endpoint['method'][];
  return feeds.flatMap((feed) => methods.map((it) => ({ ...feed, method: it, status: 200, profile })));
}

function profileEndpoints(profile: Profile): Endpoint[] {
  const { sideCalls, details, auth } = profile;
  const plain = (method: Endpoint['method'], path: string, summary: string, status = 200): Endpoint => ({
    method,
    path,
    status,
    summary,
    parameters: [],
    profile,
  });
  const fixed = sideCalls.flatMap(({ method, path, status }) =>
    (method ? [method] : (['GET', 'POST'] as const)).map((it) => plain(it, path, 'A fixed answer.', status)),
  );
  if (details) fixed.push(plain('GET', details.path, 'One row.'));
  const replaced = fixed.some((it) => it.method === 'POST' && it.path === auth.tokenPath);
  if (!replaced) fixed.push(plain('POST', auth.tokenPath, 'A new access token.'));
  const feeds = listingsOf(profile).flatMap(feedEndpoints);
  const distinct = feeds.filter(
    (it) => it === feeds.find(({ method, path }) => method === it.method && path === it.path),
  );
  return [...distinct, ...fixed];
}

function describeSelector({ partitions, parent }: StreamSpec, name: string): string {
  if (name === 'parent') return `The ${parent?.key} of a row of ${parent?.stream.name}.`;
  if (parent) return `The ${name} that the parent is under.`;
  return `One of: ${[...new Set(partitions.map((values) => values[name]))].join(', ')}.`;
}

function streamEndpoints(spec: StreamSpec): Endpoint[] {
  const segments = Object.fromEntries(spec.selectors.map(({ name }) => [name, describeSelector(spec, name)]));
  return profileEndpoints(spec.profile).map((endpoint) => {
    if (!endpoint.feed || !spec.name) return endpoint;
    const parameters = endpoint.parameters.map((it) => {
      const selector = spec.selectors.find(({ param }) => param === it.name);
      return selector ? { ...it, description: `Required. ${segments[selector.name]}` } : it;
    });
    return { ...endpoint, parameters, segments, summary: `The stream \`${spec.name}\`. ${endpoint.summary}` };
  });
}

/** Every call that an API answers, its listings first. */
export function endpointsOf(api: StreamSpec[]): Endpoint[] {
  const all = api.flatMap(streamEndpoints);
  const shared = new Map(all.filter(({ feed }) => !feed).map((it) => [it.method + it.path, it]));
  return [...all.filter(({ feed }) => feed), ...shared.values()];
}
