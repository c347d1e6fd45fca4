import { getPath, isId, isRow, type Json, type Row, stringifyJson } from '#shared';
import { type Call, nextLinkOf, type Params } from './calls.js';
import { envelopeOf } from './signs.js';
import { leavesOf } from './values.js';

export interface Page extends Call {
  rows: Row[];
  /** The answer's other values by path, and its headers about paging as `header:name`. */
  envelope: Map<string, Json>;
  /** Which of a stream's listings it is a page of. */
  member: number;
}

/** The pages of one listing, in the order in which they were asked for. */
export interface Listing {
  /** Where the rows are. Empty for a bare array. */
  records: string;
  first: Page;
  pages: Page[];
  /** What stands around each row, where rows are wrapped. */
  item?: Row;
}

/** Whether `link`, found in one call's answer, is what the next call asked for. */
export function leadsTo(from: Call, link: Json | undefined, to: Call): boolean {
  if (typeof link !== 'string' || !/^(https?:\/)?\/|\?/.test(link) || !URL.canParse(link, from.url.href)) return false;
  const { pathname, searchParams } = new URL(link, from.url);
  const asks = ({ url, params }: Call): boolean =>
    url.pathname === pathname &&
    [...searchParams].every(([name, value]) => [params.get(name), url.searchParams.get(name)].includes(value));
  return asks(to) && !asks(from);
}

/** The parameters that the second request added or changed. */
export function changedParams(from: Call, to: Call): Params {
  return new Map([...to.params].filter(([name, value]) => from.params.get(name) !== value));
}

/** Whether a call sends back the cursor of another's page, and gets rows in the same place. */
function sendsCursor(from: Call, to: Call): boolean {
  const sent = new Set(to.params.values());
  const isCursor = ([path, value]: [string, Json]): boolean =>
    /cursor|scroll/i.test(path) && typeof value === 'string' && value.length > 7 && sent.has(value);
  return !to.isGraphql && envelopeOf(from).some(isCursor) && recordsPath([from]) === recordsPath([to]);
}

/** Calls to one path belong together, and so does a call that a link led to: GitHub's links change the path. */
export function group(calls: Call[]): Call[][] {
  const byRoute = new Map<string, Call[]>();
  for (const call of calls) {
    const route = `${call.method} ${call.url.origin}${call.url.pathname} ${call.connection}`;
    const isLinked = ([last]: Call[]): boolean =>
      last !== undefined &&
      [
        nextLinkOf(last),
        ...envelopeOf(last).flatMap(([path, value]) => (/next|delta/i.test(path) ? [value] : [])),
      ].some((link) => leadsTo(last, link, call));
    const goesOn = (calls: Call[]): boolean => isLinked(calls.slice(-1)) || sendsCursor(calls.at(-1) as Call, call);
    const members = byRoute.get(route) ?? [...byRoute.values()].slice(-20).find(goesOn) ?? [];
    members.push(call);
    byRoute.set(route, members);
  }
  return [...new Set(byRoute.values())];
}

export function rowsAt({ answer }: Call, path: string): Row[] | undefined {
  const list = path === '' ? answer : getPath(answer, path);
  return Array.isArray(list) && list.every(isRow) ? list : undefined;
}

/** Of the lists in these answers, the one that holds the most text. */
export function recordsPath(calls: Call[]): string | undefined {
  const sizes = new Map<string, number>();
  for (const [path, value] of calls.flatMap(({ answer }) => leavesOf(answer))) {
    if (!Array.isArray(value) || !isRow(value[0]) || /(^|\.)_?links$/.test(path)) continue;
    sizes.set(path, (sizes.get(path) ?? 0) + stringifyJson(value).length);
  }
  return [...sizes].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** The one member of each item that is the row, as in `{kind: "t3", data: {id: 1}}`. The rest is constant, or the id. */
function wrapperOf(items: Row[]): Row | undefined {
  const [first = {}] = items;
  const [key, other] = Object.keys(first).filter((it) => isRow(first[it]));
  if (key === undefined || other !== undefined || 'id' in first || !isId(getPath(first[key], 'id'))) return undefined;
  const formOf = (item: Row): Row => {
    const members = Object.entries(item).map(([name, it]) => [
      name,
      /id$/i.test(name) && it === getPath(item[key], 'id') ? '{id}' : it,
    ]);
    return { ...Object.fromEntries(members), [key]: '{row}' };
  };
  return items.every((it) => stringifyJson(formOf(it)) === stringifyJson(formOf(first))) ? formOf(first) : undefined;
}

/** Some APIs leave the list out of an empty page. Such an answer has no other list, and no number that would count rows. */
export function isPageOf(call: Call, records: string): boolean {
  const isBare = ([, value]: [string, Json]): boolean =>
    !Array.isArray(value) && !(Number(value) > 1 && Number(value) < 1e8);
  return (
    rowsAt(call, records) !== undefined || (records !== '' && !call.isGraphql && leavesOf(call.answer).every(isBare))
  );
}

export function pageOf(call: Call, { records, item }: Pick<Listing, 'records' | 'item'>): Page {
  const key = Object.keys(item ?? {}).find((it) => item?.[it] === '{row}');
  const rows = (rowsAt(call, records) ?? []).map((it) => (key === undefined ? it : (it[key] as Row)));
  return { ...call, rows, envelope: new Map(envelopeOf(call).filter(([path]) => path !== records)), member: 0 };
}

/** `members` has the calls of each partition or parent. `selector` is the parameter that tells them apart, if one does. */
export function asListing(members: Call[][], selector?: string): Listing | undefined {
  const calls = members.flat();
  const records = recordsPath(calls);
  if (records === undefined) return undefined;
  const item = wrapperOf(calls.flatMap((call) => rowsAt(call, records) ?? []));
  const pages: Page[] = [];
  for (const [member, own] of members.entries()) {
    for (const call of own) {
      const params = new Map([...call.params].filter(([name]) => name !== selector));
      const page = { ...pageOf(call, { records, item }), params, member };
      const last = pages.at(-1);
      const repeats =
        last?.member === member && last.url.href === call.url.href && changedParams(last, page).size === 0;
      if (isPageOf(call, records) && !repeats) pages.push(page);
    }
  }
  const first = pages.find(({ rows }) => rows.length > 0);
  return first && { records, first, pages, item };
}
