import { getPath, isNumeric, type Json, type ProfileInput } from '#shared';
import { wordsOf } from '../messages/place.js';
import { nextLinkOf } from './calls.js';
import { changedParams, leadsTo, type Page } from './listings.js';
import { leavesOf, pathsOf } from './values.js';

/** How a client got from one page to the next. */
export interface Step {
  paging: ProfileInput['paging'];
  /** Where the answer holds the marker or the next URL. */
  next?: string;
  /** The row field that a tuple holds. */
  sortField?: string;
  /** The offset is named as a cursor is, and may be a sequence number that only happens to count the rows. */
  mayBeCursor?: boolean;
  doubt?: string;
}

type Pair = { from: Page; to: Page; id: string; changed: [string, string][] };

const spells = (value: Json | undefined, text: string): boolean =>
  (typeof value === 'string' || isNumeric(value)) && text !== '' && String(value) === text;

function markerPath({ envelope }: Page, value: string): string | undefined {
  const paths = [...envelope]
    .filter(([path, held]) => spells(held, value) && !/sync.?token/i.test(path))
    .map(([path]) => path);
  return paths.find((path) => /next|after|end/i.test(path)) ?? paths[0];
}

function byTuple({ from, id, changed }: Pair): Step | undefined {
  const last = from.rows.at(-1);
  const [idParam] = changed.find(([, value]) => spells(getPath(last, id), value)) ?? [];
  for (const [param, value] of changed.filter(([name]) => name !== idParam)) {
    const fields = pathsOf(last).filter((path) => path !== id && spells(getPath(last, path), value));
    const sortField = fields.find((path) => wordsOf(param).includes(wordsOf(path).split(' ')[0] ?? '')) ?? fields[0];
    if (sortField && idParam) return { paging: { style: 'tuple', tuple: [param, idParam] }, sortField };
    if (!sortField || /^\d{1,8}$/.test(value) !== (sortField === 'tick') || markerPath(from, value)) continue;
    const doubt = `The client paged by "${sortField}" alone, which loses tied rows. In paging.tuple, after_id is made up.`;
    return { paging: { style: 'tuple', tuple: [param, 'after_id'] }, sortField, doubt };
  }
  return undefined;
}

function byCount({ from, id, changed }: Pair): Step | undefined {
  for (const [param, value] of changed.filter(([, text]) => /^\d+$/.test(text))) {
    const before = from.params.get(param);
    const name = wordsOf(param);
    const marker = markerPath(from, value);
    const next = marker && /next/i.test(marker) ? marker : undefined;
    if (/\b(id|since|before|size|limit|per)\b/.test(name)) continue;
    const moved = Number(value) - Number(before ?? 0);
    if (/\b(after|cursor|token)\b/.test(name)) {
      // Some cursors only count rows. With ids 1, 2, 3 an offset equals the last id, so there the name decides.
      const isCount = moved === from.rows.length && moved > 1 && !spells(getPath(from.rows.at(-1), id), value);
      const asText = typeof from.envelope.get(marker ?? '') === 'string' || undefined;
      if (isCount && marker) return { paging: { style: 'offset', param, asText }, next: marker, mayBeCursor: true };
      continue;
    }
    const isOffset = /offset|skip|start(?! page)/.test(name);
    if ((isOffset || (from.rows.length > 1 && !/page/.test(name))) && moved === from.rows.length) {
      return {
        paging: { style: 'offset', param, firstOffset: before === '1' && from.rows.length > 1 ? 1 : undefined },
        next,
      };
    }
    if (isOffset && before === undefined && moved === from.rows.length + 1) {
      return { paging: { style: 'offset', param, firstOffset: 1 }, next };
    }
    if (isOffset) continue;
    if (before === undefined ? ['1', '2'].includes(value) : Number(value) - Number(before) === 1) {
      return { paging: { style: 'page', param, firstPage: value === '1' ? 0 : undefined }, next };
    }
  }
  return undefined;
}

function byLastId({ from, to, id, changed }: Pair): Step | undefined {
  const [param, value = ''] =
    changed.find(([name, text]) => !/offset|skip/i.test(name) && spells(getPath(from.rows.at(-1), id), text)) ?? [];
  // A bound that lets the same row through again is a filter.
  if (spells(getPath(to.rows[0], id), value)) return undefined;
  return param === undefined ? undefined : { paging: { style: 'last-id', param }, next: markerPath(from, value) };
}

function byCursor({ from, changed }: Pair): Step | undefined {
  for (const [param, value] of changed) {
    const next = markerPath(from, value);
    if (next !== undefined) return { paging: { style: 'cursor', param }, next };
  }
  return undefined;
}

/** A cursor that came from where a profile cannot point, or from nowhere that can be seen. */
function byHiddenCursor({ from, changed }: Pair): Step | undefined {
  const listed = [...from.envelope].flatMap(([path, list]) =>
    Array.isArray(list) ? list.flatMap((item, index) => leavesOf(item, `${path}[${index}]`)) : [],
  );
  for (const [param, value] of changed) {
    if (/sync|delta/i.test(param)) continue;
    const [header] = Object.entries(from.responseHeaders).find(([, held]) => spells(held, value)) ?? [];
    if (header) return { paging: { style: 'cursor', param }, next: `header:${header}` };
    const [place] = listed.find(([, held]) => spells(held, value)) ?? [];
    if (place === undefined && !/cursor|token|marker|after|next/i.test(param)) continue;
    const found = place ? `came from ${place}, where a profile cannot put it` : 'is nowhere in the answer before';
    const doubt = `The value of "${param}" ${found}. Say in response.next where the client finds it.`;
    return { paging: { style: 'cursor', param }, next: 'next', doubt };
  }
  return undefined;
}

function byUrl(pair: Pair, position: Step | undefined): Step | undefined {
  const { from, to, changed } = pair;
  const links = [...from.envelope].filter(([path, value]) => !/delta/i.test(path) && leadsTo(from, value, to));
  const [next, link] = links.find(([path]) => /next/i.test(path)) ?? links[0] ?? [];
  const relative = /^\/[^/]/.test(String(link)) || undefined;
  const inHeader = leadsTo(from, nextLinkOf(from), to);
  if (!inHeader && next === undefined) return undefined;
  const style = next === undefined ? 'link' : 'next-url';
  const { style: kind, param, firstPage, firstOffset } = position?.paging ?? {};
  // GitHub's links count pages beside their cursor, and the cursor is what it goes by.
  const hasCursor = changed.some(([name, value]) => name !== param && /cursor|after/i.test(name) && /\D/.test(value));
  if (!hasCursor && (kind === 'offset' || kind === 'page' || kind === 'last-id')) {
    return { paging: { style, carries: kind, param, firstPage, firstOffset, relative }, next };
  }
  const [opaque] = changed.toSorted(([, a], [, b]) => b.length - a.length)[0] ?? [];
  return { paging: { style, param: opaque, relative }, next };
}

export function stepBetween(from: Page, to: Page, id: string): Step | undefined {
  const pair = { from, to, id, changed: [...changedParams(from, to)] };
  const position = byTuple(pair) ?? byCount(pair) ?? byLastId(pair) ?? byCursor(pair);
  return byUrl(pair, position) ?? position ?? byHiddenCursor(pair);
}
