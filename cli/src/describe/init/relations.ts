// Says what each value that varies in a family's requests stands for: a partition, a parent, or something above it.

import { listNames } from '#harness/output/text/rows.js';
import { wordsOf } from '#recordings/messages/place.js';
import type { Family, Place } from '#recordings/traffic/families.js';
import { getPath, isId, type Row, type StreamInput } from '#shared';

export interface Related extends Pick<StreamInput, 'partitions' | 'parent'> {
  name: string;
  family: Family;
  /** With a placeholder in each place that varies. */
  path: string;
  above?: Related;
  /** The name that each place has in the config. */
  names: Map<Place, string>;
}

const KEY_FIELD = /^(id|number|key|slug|name|login|gid|sid|uuid|sha|code|ts)$|\bid$/;

const singular = (word: string): string => word.replace(/ies$/, 'y').replace(/s$/, '');
const rowsOf = ({ listing }: Family): Row[] => listing.pages.flatMap(({ rows }) => rows);
const distinct = (values: string[] = []): string[] => [...new Set(values)];

/** The word before a segment, or the parameter's own name. */
const labelOf = ({ segments }: Family, place: Place): string =>
  wordsOf(typeof place === 'number' ? (segments[place - 1] ?? '') : place);

/** The field whose value, in every row, is the one that chose the row's listing. */
function fieldHolding(family: Family, place: Place): string | undefined {
  const values = family.places.get(place) ?? [];
  const { pages, first } = family.listing;
  return Object.keys(first.rows[0] ?? {}).find(
    (field) =>
      field !== 'id' && pages.every(({ rows, member }) => rows.every((row) => String(row[field]) === values[member])),
  );
}

/** The streams, each with a field, in which every one of the values names a row. */
function candidatesFor(values: string[], earlier: Related[]): { above: Related; key: string }[] {
  return earlier.flatMap((above) => {
    const rows = rowsOf(above.family);
    const key = Object.keys(rows[0] ?? {})
      .filter((field) => KEY_FIELD.test(wordsOf(field)))
      .sort((a, b) => Number(b === 'id') - Number(a === 'id'))
      .find((field) => {
        const held = rows
          .map((row) => getPath(row, field))
          .filter(isId)
          .map(String);
        // A field such as customer_id names a row of another stream, and many rows here share a value of it.
        const isOwn = !/ id$/.test(wordsOf(field)) || wordsOf(field) === `${singular(wordsOf(above.name))} id`;
        const known = new Set(held);
        return isOwn && values.every((value) => known.has(value));
      });
    return key === undefined ? [] : [{ above, key }];
  });
}

/** A string where it cannot be told whose child the family is. */
function parentOf(
  family: Family,
  place: Place,
  earlier: Related[],
): { above: Related; key: string } | string | undefined {
  const values = distinct(family.places.get(place));
  const candidates = candidatesFor(values, earlier);
  const label = singular(labelOf(family, place).replace(/ (id|number|key)$/, ''));
  const named = candidates.filter(({ above }) => singular(wordsOf(above.name)).endsWith(label));
  if (named.length === 1) return named[0];
  // Small numbers are ids in many listings, so that they match shows nothing.
  const telling = values.length > 1 && values.some((value) => !/^\d{1,3}$/.test(value));
  if (candidates.length === 1 && telling) return candidates[0];
  return candidates.length > 0 && values.length > 1
    ? `it may be a child of ${listNames(candidates.map(({ above }) => above.name))}`
    : undefined;
}

function nameAbove(values: string[], above: Related | undefined): string | undefined {
  for (const [place, name] of above?.names ?? []) {
    const known = new Set(above?.family.places.get(place));
    if (values.every((value) => known.has(value))) return name === 'parent' ? above?.above?.name : name;
  }
  return above && nameAbove(values, above.above);
}

function streamName({ segments, places, listing }: Family, earlier: Related[]): string {
  const literal = [...segments.filter((_, at) => !places.has(at)), ...(listing.first.connection?.split('.') ?? [])];
  const parts = literal
    .map((it) => wordsOf(it.replace(/\.json$/, '')).replaceAll(' ', '_'))
    .filter((it) => /^[a-z]/.test(it) && !/^(list|search|query|index)$/.test(it));
  const choices = [...parts.map((_, at) => parts.slice(-1 - at).join('_')), `stream_${earlier.length + 1}`];
  return choices.find((name) => name.length <= 64 && !earlier.some((it) => it.name === name)) as string;
}

function partitionName(family: Family, place: Place, taken: string[]): string {
  if (typeof place === 'string') return place;
  const label = singular(labelOf(family, place)).replaceAll(' ', '_');
  const isFree =
    /^[a-z]/.test(label) &&
    !family.places.has(place - 1) &&
    !taken.includes(label) &&
    family.listing.first.rows[0]?.[label] === undefined;
  return fieldHolding(family, place) ?? (isFree ? label : `part${place}`);
}

/** A string says why the family is no stream. `earlier` is the streams that the client called before it. */
export function relate(family: Family, earlier: Related[], name = streamName(family, earlier)): Related | string {
  const places = [...family.places.keys()];
  const valuesAt = (place: Place): string[] => distinct(family.places.get(place));
  const last = places.at(-1);
  const found = last === undefined ? undefined : parentOf(family, last, earlier);
  if (typeof found === 'string') return found;
  const names = new Map<Place, string>();
  const related: Omit<Related, 'path'> = { name, family, names };
  const varying = places.filter((place) => valuesAt(place).length > 1);

  if (found && last !== undefined) {
    const { above, key } = found;
    names.set(last, 'parent');
    for (const place of places.filter((it) => it !== last)) {
      const name = nameAbove(valuesAt(place), above);
      if (name !== undefined) names.set(place, name);
      else if (varying.includes(place)) return `nothing tells what ${valuesAt(place)[0]} in its path is`;
    }
    // A parent whose children were all in one partition may have others, in another.
    for (const [place, name] of above.names) {
      const value = typeof place === 'number' ? family.segments[place] : undefined;
      if (name !== 'parent' && !names.has(place) && above.family.places.get(place)?.includes(value ?? ''))
        names.set(place, name);
    }
    const param = typeof last === 'string' ? last : undefined;
    Object.assign(related, { above, parent: { stream: above.name, field: fieldHolding(family, last), key, param } });
  } else if (varying.length > 0) {
    const members = family.places.get(varying[0] as Place)?.length;
    if (varying.reduce((all: number, place) => all * valuesAt(place).length, 1) !== members) {
      return 'its partitions are not every combination of their values';
    }
    for (const place of varying) names.set(place, partitionName(family, place, [...names.values()]));
    related.partitions = Object.fromEntries(
      varying.map((place) => [names.get(place) as string, valuesAt(place).map(typedAs(family, names.get(place)))]),
    );
  }
  const written = family.listing.first.url.pathname.split('/');
  const path = family.segments
    .map((segment, at) =>
      names.has(at) ? `{${names.get(at)}}` : written.length === family.segments.length ? written[at] : segment,
    )
    .join('/');
  return { ...related, path };
}

/** A partition's value is written into rows, so it keeps the type that they give it. */
function typedAs({ listing }: Family, field = ''): (value: string) => string | number {
  return (value) => (typeof listing.first.rows[0]?.[field] === 'number' ? Number(value) : value);
}
