// Which requests only read, as far as that shows without a description of the API.
import { decompress } from '#recordings/messages/compression.js';
import { escapeRegExp, type HttpRequest, isRow, type Json, orUndefined } from '#shared';

const READ_PATH = /[/.:]_?(search|query|list)(\.json)?\/?$/i;
const TOKEN_PATH = /\/((access|refresh|get|auth)?[-_]?token|refresh_access_token|(log|sign)[-_]?in)(\.\w+)?\/?$/i;
/** An API may well have a resource by one of these names, so a call to it must carry a credential too. */
const MAYBE_TOKEN_PATH = /\/oauth2?\/|\/(refresh|sessions?|tokens|auth(enticate|orize)?)(\.\w+)?\/?$/i;
const CREDENTIAL = /password|secret|refresh|assertion|api.?key/i;
const ENDS_TOKEN = /revoke|deauthori[sz]e|(log|sign)[-_]?out/i;
export const GRAPHQL_TEXT = /^\s*(#.*\n\s*)*(\{\s*[A-Za-z_.#]|(query|mutation|subscription|fragment)\b[^{]*\{)/;
const OVERRIDES = ['x-http-method-override', 'x-http-method', 'x-method-override'];

export interface ReadRules {
  /** The paths to which a POST only reads. */
  readOnly?: string[];
  /** The API's base URL, whose own path those may leave out. */
  base: string;
}

const textOf = (request: HttpRequest): string => decompress(request, request.url).body.toString();

/** Some APIs take a DELETE that is dressed as a GET or a POST, and a GET that is dressed as a POST. */
function methodOf({ method, url, headers }: HttpRequest): string {
  const override = OVERRIDES.map((name) => headers[name]).find(Boolean) ?? new URL(url).searchParams.get('_method');
  return String(['GET', 'POST'].includes(method) ? (override ?? method) : method).toUpperCase();
}

/** A login, or the renewal of a token. */
export function isTokenCall(request: HttpRequest): boolean {
  const { pathname, search } = new URL(request.url);
  if (!['GET', 'POST'].includes(methodOf(request)) || ENDS_TOKEN.test(pathname)) return false;
  const sent = `${search} ${request.body.toString('latin1', 0, 10_000)}`;
  if (TOKEN_PATH.test(pathname) || /[?&\s"]grant_?type["=]/i.test(sent)) return true;
  return MAYBE_TOKEN_PATH.test(pathname) && CREDENTIAL.test(sent);
}

/** The text of each GraphQL operation. One that is sent by its hash alone may be anything, and has none. */
function operationsOf(request: HttpRequest): (string | undefined)[] {
  const text = textOf(request);
  const json: Json | undefined = orUndefined(() => JSON.parse(text));
  const queries =
    json === undefined
      ? [new URL(request.url).searchParams.get('query') ?? new URLSearchParams(text).get('query') ?? text]
      : [json].flat().map((it) => (isRow(it) ? it.query : undefined));
  return queries.map((query) => (typeof query === 'string' && GRAPHQL_TEXT.test(query) ? query : undefined));
}

/** What a request does by its GraphQL, or undefined where it has none that can be read. */
export async function graphqlKind(request: HttpRequest): Promise<'query' | 'mutation' | undefined> {
  const operations = operationsOf(request);
  if (!operations.some(Boolean)) return undefined;
  const { Kind, parse } = await import('graphql');
  try {
    const definitions = operations.flatMap((text) => (text ? parse(text).definitions : []));
    if (definitions.some((it) => it.kind === Kind.OPERATION_DEFINITION && it.operation !== 'query')) return 'mutation';
    return operations.every(Boolean) ? 'query' : undefined;
  } catch {
    return operations.some((text) => /\bmutation\b/.test(text ?? '')) ? 'mutation' : undefined;
  }
}

/** A `*` stands for any text within one segment. */
function isNamed(path: string, pattern: string, base: string): boolean {
  const own = `/${pattern.replace(/^(https?:\/\/[^/]+)?\/|\/$/g, '')}`.split('*').map(escapeRegExp).join('[^/]*');
  return new RegExp(`^(${escapeRegExp(new URL(base).pathname.replace(/\/$/, ''))})?${own}/?$`).test(path);
}

/** A GET, a HEAD, a GraphQL query, a token call, or a POST to a path that searches or that the user has named. */
export async function isRead(request: HttpRequest, { readOnly = [], base }: ReadRules): Promise<boolean> {
  const method = methodOf(request);
  if (!['GET', 'HEAD', 'POST'].includes(method)) return false;
  const kind = await graphqlKind(request);
  if (kind) return kind === 'query';
  const { pathname } = new URL(request.url);
  if (method !== 'POST' || READ_PATH.test(pathname) || isTokenCall(request)) return true;
  return readOnly.some((pattern) => isNamed(pathname, pattern, base));
}
