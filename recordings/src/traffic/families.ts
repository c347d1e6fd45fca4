// Finds the listings that are one stream: those whose requests differ only in a partition or a parent.
import { unescape as percentDecode } from 'node:querystring';
import { getPath, groupBy, isId, stringifyJson } from '#shared';
import { wordsOf } from '../messages/place.js';
import { type Call, nextLinkOf } from './calls.js';
import { asListing, group, type Listing, recordsPath, rowsAt } from './listings.js';
import { leavesOf, looksLikeId } from './values.js';

/** A place in a request whose value chooses a listing: a segment of the path by its index, or a parameter. */
export type Place = number | string;

export interface Family {
  listing: Listing;
  /** The segments of the first member's path. */
  segments: string[];
  /** The values in each place that varies, one for each member. */
  places: Map<Place, string[]>;
}

interface Member {
  calls: Call[];
  segments: string[];
  /** The parameter that chose it, and its value. */
  chosen?: [name: string, value: string];
  fields: string[];
}

const NO_SELECTOR =
  /\b(page|offset|skip|start|cursor|token|marker|after|before|since|until|limit|size|sort|order|direction|state|status|query|filters?|deleted|archived|trashed)\b(?! id$)/;
/** A bound moves through one listing, even where it is an id, as `since_id` is. */
const BOUND = /\b(after|before|since|until|gte?|lte?|min|max|greater|less)\b/;

export const segmentsOf = ({ url }: Call): string[] => url.pathname.split('/').map((it) => percentDecode(it));

/** Where two values of a parameter give the same row, it orders or filters one listing. */
function haveOwnRows(calls: Call[], name: string, records: string): boolean {
  const valueOfRow = new Map<string, string | undefined>();
  return calls.every((call) =>
    (rowsAt(call, records) ?? []).every((row) => {
      const [text, value] = [stringifyJson(row), call.params.get(name)];
      return (valueOfRow.get(text) ?? valueOfRow.set(text, value).get(text)) === value;
    }),
  );
}

/** The parameter that names a partition or a parent: each of its values has other rows, and no page led to it. */
function selectorIn(calls: Call[], records: string): string | undefined {
  const told = calls.flatMap((call) => [nextLinkOf(call), ...leavesOf(call.answer).map(([, value]) => value)]);
  const markers = new Set(told.filter(isId).map(String));
  return [...(calls[0]?.params.keys() ?? [])].find((name) => {
    const values = calls.map(({ params }) => params.get(name));
    if (NO_SELECTOR.test(wordsOf(name)) || BOUND.test(wordsOf(name)) || new Set(values).size < 2) return false;
    if (values.some((value) => !value || /\d{4}[-/]\d\d[-/]\d\d|^\[|\s.*\s/.test(value))) return false;
    if (!haveOwnRows(calls, name, records)) return false;
    const fromMarkers = values.every(
      (value, index) => index === 0 || value === values[index - 1] || markers.has(value as string),
    );
    const ownIds = new Set(
      calls.flatMap((call) => (rowsAt(call, records) ?? []).map((row) => String(getPath(row, 'id')))),
    );
    const counts = values.every((value) => /^\d+$/.test(value as string)) && !/\b(id|number|key)\b/.test(wordsOf(name));
    // A value that is one of the listing's own ids may be a position, unless its name says whose id it is.
    const isPosition =
      values.slice(1).every((value) => ownIds.has(value as string)) && /^(last|from|min|max)? ?id$/.test(wordsOf(name));
    return !counts && !isPosition && !(fromMarkers && calls.length > 2 && !/\bid\b/.test(wordsOf(name)));
  });
}

function membersOf(calls: Call[]): Member[] {
  const records = recordsPath(calls);
  const [first] = calls as [Call];
  const fieldsOf = (own: Call[]): string[] =>
    Object.keys(own.flatMap((call) => rowsAt(call, records ?? '') ?? [])[0] ?? {});
  const name = records === undefined ? undefined : selectorIn(calls, records);
  if (name === undefined) return [{ calls, segments: segmentsOf(first), fields: fieldsOf(calls) }];
  return [...groupBy(calls, ({ params }) => params.get(name) as string)].map(([value, own]) => {
    return { calls: own, segments: segmentsOf(first), chosen: [name, value], fields: fieldsOf(own) };
  });
}

function haveLikeRows(a: Member, b: Member): boolean {
  const shared = a.fields.filter((field) => b.fields.includes(field)).length;
  return shared >= 0.7 * Math.min(a.fields.length, b.fields.length);
}

/** A word in the first or the last place of a path names what is listed, and one between them may be a partition. */
function areAlike(a: Member, b: Member): boolean {
  const [one, other] = [a.calls[0], b.calls[0]] as [Call, Call];
  const sameRoute =
    one.method === other.method && one.url.origin === other.url.origin && a.chosen?.[0] === b.chosen?.[0];
  if (!sameRoute || a.segments.length !== b.segments.length || one.connection !== other.connection) return false;
  const differing = a.segments.flatMap((segment, at) => (segment === b.segments[at] ? [] : [at]));
  const named = differing.filter(
    (at) => !looksLikeId(a.segments[at] as string) || !looksLikeId(b.segments[at] as string),
  );
  const namesCollection = (at: number): boolean =>
    at < 2 || at === a.segments.length - 1 || looksLikeId(a.segments[at + 1] as string);
  return !named.some(namesCollection) && named.length <= 2 && haveLikeRows(a, b);
}

function familyOf(members: Member[]): Family[] {
  const [{ segments, chosen }] = members as [Member];
  const places = new Map<Place, string[]>();
  for (const at of segments.keys()) {
    const values = members.map((member) => member.segments[at] as string);
    if (new Set(values).size > 1 || looksLikeId(values[0] as string)) places.set(at, values);
  }
  if (chosen)
    places.set(
      chosen[0],
      members.map((member) => member.chosen?.[1] as string),
    );
  const listing = asListing(
    members.map((member) => member.calls),
    chosen?.[0],
  );
  return listing ? [{ listing, segments, places }] : [];
}

/** Each family of listings that has rows, in the order in which the client first called them. */
export function familiesIn(calls: Call[]): Family[] {
  const families: Member[][] = [];
  for (const member of group(calls).flatMap(membersOf)) {
    // An empty listing is like any other, so it is compared with one that has rows where there is one.
    const like = families.find((it) =>
      areAlike(it.find(({ fields }) => fields.length > 0) ?? (it[0] as Member), member),
    );
    if (!like?.push(member)) families.push([member]);
  }
  return families.flatMap(familyOf);
}
