// What a page says about the one after it, as far as that shows without a description of the API.
import { type HttpReply, isId, isRow, type Json, type Row } from '#shared';
import { nextUrlsOf } from './pages.js';
import { envelopeOf, pathsOfSign } from './signs.js';
import { jsonIn } from './values.js';

export interface Page {
  rows: Row[];
  /** Set where the page points to another. */
  next?: {
    /** How it does, as in "has_more is true". */
    sign: string;
    /** A flag says that there are more rows. A link or a cursor may stand on the last page of a feed too. */
    isCertain: boolean;
    /** The link without its origin, or the cursor. */
    url?: string;
    cursor?: string;
  };
}

function nextOf(reply: HttpReply, envelope: Map<string, Json>, rows: Row[]): Page['next'] {
  const [[more], [done]] = [pathsOfSign('hasMore', envelope), pathsOfSign('done', envelope)];
  const says = (path = ''): Json | undefined => envelope.get(path);
  if (says(more) === false || says(done) === true) return undefined;
  const [url] = nextUrlsOf(reply);
  const marker = pathsOfSign('next', envelope).find((path) => isId(says(path)) && !(Number(says(path)) <= 0));
  const leads = { url, cursor: marker && String(says(marker)) };
  const flag = more ?? done;
  if (flag) return { sign: `${flag} is ${says(flag)}`, isCertain: true, ...leads };
  const isWhole = pathsOfSign('total', envelope).some((path) => Number(says(path)) <= rows.length);
  if (rows.length === 0 || isWhole) return undefined;
  if (url) return { sign: 'it links to a next page', isCertain: false, ...leads };
  return marker === undefined ? undefined : { sign: `${marker} is set`, isCertain: false, ...leads };
}

/** Undefined for an answer that holds no list. The rows are those of its longest. */
export function pageIn(reply: HttpReply): Page | undefined {
  const answer = reply.status < 300 ? jsonIn(reply.body) : undefined;
  const members = answer === undefined ? [] : envelopeOf({ answer, responseHeaders: reply.headers });
  const lists = members.flatMap(([path, it]) => (Array.isArray(it) && !/links$/i.test(path) ? [it.filter(isRow)] : []));
  const [rows] = lists.sort((a, b) => b.length - a.length);
  return rows && { rows, next: nextOf(reply, new Map(members), rows) };
}
