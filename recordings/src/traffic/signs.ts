// The members and headers with which a page speaks of its listing. The sweep and init know them by the same rules.
import { isId, isRow, type Json, type Row } from '#shared';
import { wordsOf } from '../messages/place.js';
import type { Call } from './calls.js';
import { leavesOf } from './values.js';

const isFlag = (value: Json | undefined): boolean => typeof value === 'boolean';

/** The words of each sign's path, and the values that it may have. */
const SIGNS = {
  hasMore: [/(\b|has)more\b(?! (info|details?)\b)|\bhas next\b/, isFlag],
  done: [/\b(done|(is )?last( page)?|end of stream)$/, isFlag],
  next: [
    /\b(next|continuation|offset token)\b(?!.*\b(sync|delta|poll|run|billing|payment|at|date|time|id)\b)/,
    (value) => !isFlag(value),
  ],
  /** It may lead on, or only repeat what was sent. */
  cursor: [/\bcursor\b(?!.*\b(sync|delta)\b)/, (value) => !isFlag(value)],
  total: [/\btotal( count| size| results| items| records)?$/, isId],
  /** It may count the listing, or only its own page. */
  count: [/^(?!.*\bpages?( count| total)?$).*\b(total|count|matched)\b/, (value) => typeof value === 'number'],
  head: [/^head tick$/, (value) => typeof value === 'number'],
} satisfies Record<string, [RegExp, (value: Json | undefined) => boolean]>;

/** The paths at which all these envelopes have a sign. */
export function pathsOfSign(sign: keyof typeof SIGNS, ...envelopes: Map<string, Json>[]): string[] {
  const [words, fits] = SIGNS[sign];
  return [...(envelopes[0]?.keys() ?? [])].filter(
    (path) => words.test(wordsOf(path)) && envelopes.every((it) => fits(it.get(path))),
  );
}

/** The items of a list of links, each by its relation, as in `links[rel=next].href`. */
function linksIn(path: string, list: Json): [string, Json][] {
  const isLinks = Array.isArray(list) && list.every((it) => isRow(it) && typeof it.rel === 'string');
  if (!isLinks || !/links$/.test(path)) return [[path, list]];
  return (list as Row[]).flatMap(({ rel, ...link }) => leavesOf(link, `${path}[rel=${rel}]`));
}

/** The values of an answer by path, and its headers about paging as `header:name`. */
export function envelopeOf({ answer, responseHeaders }: Pick<Call, 'answer' | 'responseHeaders'>): [string, Json][] {
  const headers = Object.entries(responseHeaders)
    .filter(
      ([name]) => /next|cursor|total|continu|more|marker|page|count\b|range$|offset/.test(name) && !/rate/.test(name),
    )
    .map(([name, value]): [string, Json] => [
      `header:${name}`,
      /^(0|[1-9]\d{0,8}|true|false)$/.test(String(value)) ? JSON.parse(String(value)) : String(value),
    ]);
  return [...leavesOf(answer).flatMap(([path, value]) => linksIn(path, value)), ...headers];
}
