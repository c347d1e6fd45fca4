import {
  clip,
  decodeText,
  headerOf,
  isRow,
  type Json,
  messageOf,
  type Profile,
  parseJson,
  splitStatement,
  stringifyJson,
} from '#shared';
import type { ApiRequest } from '#wire/handler.js';
import { badParameter, Refusal } from '#wire/refusal.js';
import { oncePer } from '../model/memo.js';

/** A request's parameters, wherever they were sent. A list or a condition that came as JSON is JSON text. */
export type Params = Map<string, string>;
type Pairs = Iterable<[string, string]>;

const nameIn = (requirement: string): string => requirement.replace(/=.*/s, '');

/** Every parameter that a listing takes. */
export const knownParams = oncePer((profile: Profile): readonly string[] => {
  const { limit, paging, order, filters, where, select, sync, deletes, response } = profile;
  const names = [
    ...[limit.param, paging.param, ...(paging.tuple ?? []), order.param, order.directionParam],
    ...filters.map(({ param }) => param),
    ...[paging.offset, paging.page, paging.before, limit.total, response.totalParam],
    ...[where?.param, select?.param, profile.mask?.param, sync?.param],
    ...[...profile.required, ...(Array.isArray(deletes.shown) ? deletes.shown : [])].map(nameIn),
    ...Object.keys(profile.send),
  ];
  return [...new Set(names)].filter((name): name is string => Boolean(name));
});

/** Whether the parameters have "name=value", or "name" with any value but false. Some SDKs send true as 1. */
export function meets(params: Params, requirement: string): boolean {
  const name = nameIn(requirement);
  const value = params.get(name)?.toLowerCase();
  if (name === requirement) return value !== undefined && value !== 'false';
  const wanted = requirement.slice(name.length + 1).toLowerCase();
  return value === wanted || (wanted === 'true' && value === '1');
}

/** As `meets`, for a parameter that is a switch, which 0 turns off. */
export const isOn = (params: Params, requirement: string): boolean =>
  meets(params, requirement) && params.get(requirement) !== '0';

export function isIgnored(name: string, { ignore }: Profile): boolean {
  return ignore.some((it) =>
    it.endsWith('*') ? name.startsWith(it.slice(0, -1)) : name === it || name.startsWith(`${it}.`),
  );
}

export function ignoredIn(params: Params, profile: Profile): [string, string][] {
  return [...params].filter(([name]) => isIgnored(name, profile));
}

export function jsonIn(name: string, text: string): Json {
  try {
    return parseJson(text);
  } catch {
    throw badParameter(name, text, 'JSON');
  }
}

/** The items of a JSON list, or of text with commas. */
export function listIn(name: string, text: string): string[] {
  const items = text.startsWith('[') ? (jsonIn(name, text) as Json[]) : text.split(',');
  return items.map((item) => String(item).trim());
}

/** `{"filter": {"since": 1}}` is the parameter `filter.since`. A null is no parameter. */
export function flatten(value: Json, profile: Profile, name = ''): [string, string][] {
  const whole = name === profile.where?.param || name === profile.order.param;
  if (isRow(value) && !whole) {
    return Object.entries(value).flatMap(([key, child]) => flatten(child, profile, name ? `${name}.${key}` : key));
  }
  return value === null ? [] : [[name, typeof value === 'string' ? value : stringifyJson(value)]];
}

export function readBody<Result>({ body }: ApiRequest, read: (text: string) => Result): Result {
  try {
    return read(decodeText(body ?? new Uint8Array(), 'It'));
  } catch (error) {
    throw new Refusal(400, 'bad-body', `The request's body cannot be read: ${messageOf(error)}.`);
  }
}

function bodyPairs(request: ApiRequest, profile: Profile): Pairs {
  if (!request.body?.length) return [];
  return readBody(request, (text) => {
    const isJson = profile.body === 'json' || String(request.headers['content-type']).includes('json');
    if (!isJson) return new URLSearchParams(text);
    const value = parseJson(text);
    if (isRow(value)) return flatten(value, profile);
    throw new TypeError('it is not a JSON object');
  });
}

const listParams = oncePer(({ filters, select, order, keywords }: Profile) => {
  const lists = [select?.param, ...filters.filter(({ op }) => op === 'in').map(({ param }) => param)];
  return Object.values(keywords).some((words) => words.includes(order.param ?? '')) ? [...lists, order.param] : lists;
});

/** A list may come as `a=1&a=2`, `a[]=1` or `a[0]=1`, and filters with prefixes as `a=gt1&a=lt9`. No other comes twice. */
function gather(pairs: Pairs, profile: Profile): Params {
  const { aliases } = profile;
  const lists = listParams(profile);
  const params: Params = new Map();
  for (const [written, value] of pairs) {
    const stem = written.endsWith(']') ? written.replace(/\[\d*\]$/, '') : written;
    const name = lists.includes(stem) ? stem : Object.hasOwn(aliases, written) ? (aliases[written] as string) : written;
    const earlier = params.get(name);
    if (
      earlier !== undefined &&
      profile.filters.some(({ param, prefix, template }) => (prefix ?? template) && param === name)
    ) {
      params.set(name, `${earlier} and ${value}`);
      continue;
    }
    if (earlier !== undefined && !lists.includes(name) && !isIgnored(name, profile)) {
      throw new Refusal(400, 'bad-parameter', `The parameter "${clip(name)}" is repeated. Send it once.`);
    }
    params.set(name, earlier !== undefined && lists.includes(name) ? `${earlier},${value}` : value);
  }
  return params;
}

const namesInHeaders = oncePer((profile: Profile) =>
  [...knownParams(profile), ...Object.keys(profile.aliases)].filter(headerOf),
);

/** The parameters that the profile looks for in headers. */
export function headerParams({ headers }: ApiRequest, profile: Profile): Params {
  const pairs = namesInHeaders(profile).flatMap((name): [string, string][] => {
    const place = headerOf(name);
    const text = place && headers[place.header.toLowerCase()]?.toString();
    if (text === undefined) return [];
    if (!place?.key) return [[name, text]];
    const parts = text.split(/[,;]/).map((part) => part.trim().split('='));
    const [, value] = parts.find(([key]) => key?.toLowerCase() === place.key?.toLowerCase()) ?? [];
    return value === undefined ? [] : [[name, value.replaceAll('"', '')]];
  });
  return gather(pairs, profile);
}

/** Both sets, of which the later wins. Most requests have only one, which is then not copied. */
export function joined(earlier: Params, later: Params): Params {
  if (earlier.size === 0) return later;
  return later.size === 0 ? earlier : new Map([...earlier, ...later]);
}

/** Where both name a parameter the query wins, so that a client can POST its first body to a next link. */
export function readParams(request: ApiRequest, profile: Profile): Params {
  const inBody = gather(bodyPairs(request, profile), profile);
  return joined(inBody, gather(new URLSearchParams(request.search), profile));
}

/** The parameters with each statement taken apart at its keywords. */
export function withKeywords(params: Params, profile: Profile): Params {
  const { keywords } = profile;
  if (Object.keys(keywords).length === 0) return params;
  const pairs = [...params].flatMap(([name, text]): [string, string][] =>
    Object.hasOwn(keywords, name) ? splitStatement(name, text, keywords[name] ?? []) : [[name, text]],
  );
  return gather(pairs, profile);
}

/** The request as the journal shows it. An ignored parameter may be a credential, so its value is left out. */
export function describeRequest({ path }: ApiRequest, params: Params, profile: Profile): string {
  const pairs = [...params].map(([name, value]) => `${name}=${isIgnored(name, profile) ? '…' : value}`);
  return clip(pairs.length > 0 ? `${path}?${pairs.join('&')}` : path, 500);
}
