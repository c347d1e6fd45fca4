// Two listings of the same rows, such as a search and a plain list of what is archived, are one stream.
import { getPath, isRow, type Row } from '#shared';
import { joined, type OpenProfile } from './draft.js';
import type { Stream } from './streams.js';

const collectionOf = ({ path }: Stream): string => path.replace(/(\/(list|search|query))?\/?$/, '');

function haveLikeRows(one: Stream, other: Stream): boolean {
  const [own = [], others = []] = [one, other].map(({ samples }) => Object.keys(samples[0] ?? {}));
  return own.filter((field) => others.includes(field)).length >= 0.7 * Math.max(own.length, others.length);
}

/** Another stream whose rows may be the other part of one table, since they are alike and no id is in both. */
export function counterpartOf(own: Stream, streams: Stream[]): Stream | undefined {
  const idsOf = ({ samples, profile }: Stream): string[] => samples.map((it) => String(getPath(it, profile.fields.id)));
  const ids = new Set(idsOf(own));
  return streams.find((it) => it !== own && haveLikeRows(own, it) && !idsOf(it).some((id) => ids.has(id)));
}

function areTwins(one: Stream, other: Stream): boolean {
  const isPlain = [one, other].every(({ parent, partitions, profile }) => !parent && !partitions && !profile.graphql);
  return isPlain && haveLikeRows(one, other) && collectionOf(one) === collectionOf(other);
}

/** What `also` needs to turn one profile into another. A null takes a key away. */
function changesTo(wanted: Row, base: Row, depth = 1): Row {
  const changes = [...new Set([...Object.keys(base), ...Object.keys(wanted)])].flatMap((key) => {
    const [own, old] = [wanted[key], base[key]];
    if (JSON.stringify(own) === JSON.stringify(old)) return [];
    return [[key, depth > 0 && isRow(own) && isRow(old) ? changesTo(own, old, depth - 1) : (own ?? null)]];
  });
  return Object.fromEntries(changes);
}

function withTwin(main: Stream, twin: Stream): Stream {
  const { also = [{}], fields, ...own } = { ...twin.api, path: twin.path } as Row & { also?: Row[] };
  // Deleted rows that only the twin lists are hidden from the main listing.
  const deleted = main.profile.fields.deleted ?? twin.profile.fields.deleted;
  const deletes = deleted && !main.profile.fields.deleted ? { ...(own.deletes as Row), shown: false } : undefined;
  const { api } = joined(main, { api: { fields: { deleted }, deletes } as OpenProfile });
  const { also: _, ...base } = api as Row;
  const wanted = { deletes: { shown: true }, ...own, fields: base.fields } as Row;
  const listings = also.map((it) => changesTo(joined({ api: wanted }, { api: it }).api as Row, base));
  const evidence = { also: `${twin.path} listed rows of the same kind` };
  const notes = twin.notes.filter((it) => !main.notes.includes(it));
  return { ...main, ...joined({ ...main, api }, { api: { also: listings }, evidence, notes }) };
}

/** Of twins, the one with the most rows is the stream, and the other is in its `also`. A parent stays as it is. */
export function withTwinsJoined(streams: Stream[]): Stream[] {
  const sizeOf = ({ seen }: Stream): number => seen.base.rows.length;
  const mainOf = (own: Stream): Stream | undefined =>
    streams.some(({ parent }) => parent?.stream === own.name)
      ? own
      : streams.filter((it) => it === own || areTwins(own, it)).sort((a, b) => sizeOf(b) - sizeOf(a))[0];
  return streams
    .filter((it) => mainOf(it) === it)
    .map((main) => streams.filter((it) => it !== main && mainOf(it) === main).reduce(withTwin, main));
}
