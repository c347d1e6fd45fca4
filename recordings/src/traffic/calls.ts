import {
  getPath,
  type HttpHeaders,
  type HttpRequest,
  isNumeric,
  isRow,
  type Json,
  type Row,
  stringifyJson,
} from '#shared';
import { nextLinks } from '#wire/link-header.js';
import type { Exchange } from '../messages/exchange.js';
import { connectionIn, isGraphqlBody, withArgument } from './graphql.js';
import { jsonIn, leavesOf, withMember } from './values.js';

/** A list that came as JSON is JSON text, and the values of a repeated parameter are joined. */
export type Params = Map<string, string>;
/** Undefined leaves a parameter out. */
export type Changes = Record<string, string | undefined>;

const JOINER = ' and ';

/** A request that got JSON back. */
export interface Call {
  /** The place of its exchange among those that were read. */
  index: number;
  method: string;
  url: URL;
  /** From the query and the body alike. */
  params: Params;
  bodyKind?: 'json' | 'form';
  requestHeaders: HttpHeaders;
  responseHeaders: HttpHeaders;
  answer: Json;
  isGraphql: boolean;
  /** The path of the GraphQL connection in the answer. Its arguments are then the parameters. */
  connection?: string;
  /** Set where a statement in a parameter has been taken apart, as a profile's `keywords` does. */
  keywords?: Record<string, string[]>;
}

export function nextLinkOf({ responseHeaders }: Call): string | undefined {
  return nextLinks(String(responseHeaders.link ?? ''))?.[0];
}

function pairsIn(members: Row): [string, string][] {
  return leavesOf(members).flatMap(([path, value]): [string, string][] =>
    value === null ? [] : [[path, typeof value === 'string' ? value : stringifyJson(value)]],
  );
}

function gathered(pairs: Iterable<[string, string]>): Params {
  const params: Params = new Map();
  for (const [name, value] of pairs)
    if (name) params.set(name, params.has(name) ? params.get(name) + JOINER + value : value);
  return params;
}

/** The parameters of a request's query and body, and the headers that may be a bookmark. */
export function paramsOf({ url, body, headers }: HttpRequest): Params {
  const inHeaders = Object.entries(headers)
    .filter(([name]) => /since$|after$/.test(name))
    .map(([name, value]): [string, string] => [`header:${name}`, String(value)]);
  const json = jsonIn(body);
  const inBody = isRow(json) ? pairsIn(json) : new URLSearchParams(body.toString());
  return new Map([...inHeaders, ...gathered(inBody), ...gathered(new URL(url).searchParams)]);
}

/** A call that was redirected has the URL that the client made, since that is what a source must answer. */
export function callsOf(exchanges: Exchange[]): Call[] {
  const redirectedFrom = new Map<string, URL>();
  return exchanges.flatMap(({ request, response }, index): Call[] => {
    const url = redirectedFrom.get(new URL(request.url).href) ?? new URL(request.url);
    const location = response && response.status >= 300 ? response.headers.location : undefined;
    if (typeof location === 'string' && URL.canParse(location, request.url)) {
      redirectedFrom.set(new URL(location, request.url).href, url);
    }
    const method = request.method.toUpperCase();
    const answer = response && response.status < 300 ? jsonIn(response.body) : undefined;
    if (!response || answer === undefined || !['GET', 'POST'].includes(method)) return [];
    const json = jsonIn(request.body);
    const call: Call = {
      index,
      method,
      url,
      params: paramsOf({ ...request, url: url.href }),
      bodyKind: request.body.length === 0 ? undefined : isRow(json) ? 'json' : 'form',
      requestHeaders: request.headers,
      responseHeaders: response.headers,
      answer,
      isGraphql: isGraphqlBody(json),
    };
    const found = call.isGraphql ? connectionIn(json, answer) : undefined;
    if (!found) return [call];
    return [
      { ...call, connection: found.connection, answer: found.answer, params: gathered(pairsIn(found.arguments)) },
    ];
  });
}

/** A parameter's text with the type that it had in JSON. A new one is a number where it looks like one. */
function typedLike(old: Json | undefined, text: string | undefined): Json | undefined {
  if (text === undefined || typeof old === 'string') return text;
  const parsed = jsonIn(Buffer.from(text));
  return parsed !== undefined && (old != null || isNumeric(parsed)) ? parsed : text;
}

function withPair(search: string, name: string, value: string | undefined): string {
  const pairs = new URLSearchParams(search);
  const values = pairs.getAll(name).length > 1 ? value?.split(JOINER) : [value];
  pairs.delete(name);
  for (const one of values ?? []) if (one !== undefined) pairs.append(name, one);
  return pairs.toString().replaceAll('+', '%20');
}

/** The request of a call with other parameters, each in the place where the client sends it. */
export function withParams(
  request: HttpRequest,
  { connection, bodyKind, answer }: Call,
  changes: Changes,
): HttpRequest {
  const url = new URL(request.url);
  const headers = { ...request.headers };
  let body = request.body.toString();
  for (const [name, text] of Object.entries(changes)) {
    const json = jsonIn(Buffer.from(body)) as Row;
    if (name.startsWith('header:')) headers[name.slice('header:'.length)] = text ?? [];
    else if (connection) {
      const old = getPath(connectionIn(json, answer)?.arguments, name);
      body = stringifyJson(withArgument(json, connection, name, typedLike(old, text)));
    } else if (!bodyKind || url.searchParams.has(name)) url.search = withPair(url.search, name, text);
    else if (bodyKind === 'form') body = withPair(body, name, text);
    else body = stringifyJson(withMember(json, name, typedLike(getPath(json, name), text)));
  }
  return { ...request, url: url.href, headers, body: Buffer.from(body) };
}
