// What the fields of a listing's rows mean: the id, the times and the mark of a delete.
import { listNames } from '#harness/output/text/rows.js';
import { wordsOf } from '#recordings/messages/place.js';
import type { Listing, Page } from '#recordings/traffic/listings.js';
import { pathsOf, timeFormatOf } from '#recordings/traffic/values.js';
import { getPath, InputError, isId, isRow, type Json, oneOf, type Precision, type Row } from '#shared';
import { type Draft, joined, where } from './draft.js';
import { microsOf } from './times.js';

/** Times with fewer different gaps between them count as evenly spaced. */
const FEWEST_GAPS = 8;
const MODIFIED = /updat|modif|modstamp|last.?(changed|edited)/i;
/** An entry of a log can have such a name for the time of what it tells of. */
const PERHAPS_MODIFIED = /changed|edited/i;
const CREATED = /creat|inserted/i;
const ID_NAMES = [
  /^id$/,
  /^(uuid|guid|gid|sid|key|pk|rowid|ts)$/,
  / (id|key|uuid)$/,
  /^(number|code|sku|name)$/,
  /^(path|slug|url)\b/,
];

const lastWords = (path: string): string => wordsOf(path.split('.').at(-1) ?? '');

export function inferId({ pages, first }: Listing, given: string | undefined): string {
  const identifies = (path: string): boolean =>
    pages.every(({ rows }) => {
      const ids = rows.map((row) => getPath(row, path));
      return ids.every(isId) && new Set(ids.map(String)).size === ids.length;
    });
  const paths = pathsOf(first.rows[0]);
  const likely = [(path: string) => wordsOf(path), lastWords].flatMap((nameOf) =>
    ID_NAMES.flatMap((pattern) => paths.filter((path) => pattern.test(nameOf(path)))),
  );
  const id = (given === undefined ? likely : [given]).find(identifies);
  if (id !== undefined) return id;
  const problem = given === undefined ? 'No field looks like an id' : `"${given}" is missing or repeats in some rows`;
  const choices = listNames(paths.filter(identifies)) || 'none';
  throw new InputError('no-id', `${problem}. Name the id with --id. The fields that differ in each row: ${choices}.`);
}

/** A flag, the time of a delete, or a status that some row shows. Softer words count where the client asks for such rows. */
function inferTombstones(rows: Row[], id: string, sent: string): Draft {
  const members = rows.flatMap((row) => Object.entries(row));
  const find = (name: RegExp, fits: (value: Json) => boolean): [string, Json] | undefined =>
    members.find(([key, value]) => name.test(wordsOf(key)) && fits(value));
  const gone = /archiv/i.test(sent) ? 'deleted|removed|archived' : 'deleted|removed';
  const flag = find(RegExp(`^(is )?(${gone})$`), (value) => value === true);
  const inactive = /\bactive\b/i.test(sent) ? find(/^(is )?active$/, (value) => value === false) : undefined;
  const time = find(RegExp(`^(${gone}) (at|on|date|time)$`), (value) => timeFormatOf(value) !== undefined);
  const marks = /delet/i.test(sent) ? /^(deleted|trashed|cancell?ed)$/i : /^(deleted|trashed)$/i;
  const status = find(/^(status|state|tag)$/, (value) => marks.test(String(value))) ?? find(/^removed$/, isRow);
  const [deleted, mark] = flag ?? time ?? status ?? inactive ?? [];
  if (deleted === undefined) {
    const [unset] = find(/^(is )?deleted$/, (value) => value === false) ?? [];
    return {
      api: {
        fields: { deleted: oneOf([unset, undefined], `Does the API list deleted rows, with ${unset} set to true?`) },
      },
    };
  }
  const isGone = (row: Row): boolean => (!flag && (time || isRow(mark)) ? row[deleted] != null : row[deleted] === mark);
  const kept = new Set(rows.filter(isGone).flatMap(Object.keys));
  const isCut =
    rows.some((row) => !isGone(row)) &&
    rows.every((row) => isGone(row) || Object.keys(row).some((key) => !kept.has(key)));
  const keep = isCut ? [...kept].filter((key) => key && key !== id && key !== deleted) : undefined;
  const value = flag ? undefined : time ? '{modified}' : mark;
  return {
    api: {
      fields: { deleted: deleted.replaceAll('.', '\\.') },
      deletes: (value ?? keep) !== undefined ? { value, keep } : undefined,
    },
    evidence: { 'fields.deleted': 'a deleted row was listed' },
  };
}

/** The fields that hold a time in most rows, and nothing else in any. Deeper ones belong to something else, such as an author. */
export function timeFieldsOf(rows: Row[]): string[] {
  const paths = new Set(rows.slice(0, 50).flatMap(pathsOf));
  return [...paths]
    .filter(
      (path) =>
        /^((properties|attributes|fields|meta\w*|sys)\.)?[^.]+$/i.test(path) &&
        !/\b(id|phone|number)$/.test(wordsOf(path)),
    )
    .filter((path) => {
      const values = rows.map((row) => getPath(row, path)).filter((it) => it != null);
      const isUsual = values.length > rows.length / 2 || (values.length > 0 && MODIFIED.test(path));
      return isUsual && new Set(values.map(timeFormatOf)).size === 1 && timeFormatOf(values[0]);
    });
}

/** Some APIs keep only the minute of a write. Rows that a script put in often have whole minutes too, but evenly spaced. */
function seemsRounded(rows: Row[], clock = ''): boolean {
  const times = [...new Set(rows.flatMap((row) => microsOf(getPath(row, clock)) ?? []))].sort((a, b) => a - b);
  const gaps = new Set(times.slice(1).map((time, at) => time - (times[at] as number)));
  const areWhole = (minutes: number): boolean => times.every((time) => time % (minutes * 60e6) === 0);
  return gaps.size >= FEWEST_GAPS && areWhole(1) && !areWhole(5);
}

export interface Fields extends Draft {
  /** The times that a filter may test. Of those that are equal in every row, only one is here. */
  clocks: string[];
}

/** `sortField` is what a tuple pages by: one of the times or the tick, whatever its name. */
export function inferFields(rows: Row[], id: string, { url, connection, params }: Page, sortField?: string): Fields {
  const times = timeFieldsOf(rows);
  const formatAt = (field = '') => timeFormatOf(rows.map((row) => getPath(row, field)).find((it) => it != null));
  const sortTime = times.find((it) => it === sortField);
  const born = times.find((it) => CREATED.test(it));
  const named = (sortTime !== born && sortTime) || times.find((it) => MODIFIED.test(it));
  // With no better name, a row's one time must still move with the source, or new rows would come with old times.
  const vague =
    times.find((it) => PERHAPS_MODIFIED.test(it)) ??
    (born ? undefined : times.find((it) => /time|date|\b(ts|at)$/.test(wordsOf(it))));
  const modified = named ?? (vague === id ? undefined : vague);
  const created = born !== modified && (!modified || formatAt(born) === formatAt(modified)) ? born : undefined;
  const follows = (field: string, clock: string | undefined): boolean =>
    clock !== undefined &&
    rows.every((row) => Math.abs((microsOf(getPath(row, field)) ?? 0) - (microsOf(getPath(row, clock)) ?? 0)) < 1e6);
  const copies = times
    .filter((it) => it !== modified && it !== created && it !== id)
    .flatMap((it) =>
      where(
        [follows(it, modified) && !(CREATED.test(it) && follows(it, created)), [it, '{modified}']],
        [follows(it, created), [it, '{created}']],
      ).slice(0, 1),
    );
  const wasEdited = rows.some(
    (row) => created && Number(microsOf(getPath(row, modified ?? ''))) > Number(microsOf(getPath(row, created))) + 1e6,
  );
  const clock = modified ?? created;
  const format = formatAt(clock);
  const isInSeconds = format === 'iso' && !rows.some((row) => String(getPath(row, clock ?? '')).includes('.'));
  const written = isInSeconds ? 's' : undefined;
  const rounding = `Does the API round ${clock} down to the minute?`;
  const precision = seemsRounded(rows, clock) ? oneOf<Precision>(['minute', written], rounding) : written;
  const tick = rows.every((row) => typeof row.tick === 'number') ? 'tick' : sortTime ? undefined : sortField;
  const mayBeLog = modified && !MODIFIED.test(modified) && !wasEdited && !tick;
  const own: Draft = {
    api: {
      fields: { id, modified, created, tick },
      derived: copies.length > 0 ? Object.fromEntries(copies) : undefined,
      time: format && { format, precision },
      appendOnly: mayBeLog
        ? oneOf(
            [false, true],
            `Can a row of ${connection ?? url.pathname} change once it is written? If not, appendOnly is true.`,
          )
        : undefined,
    },
    evidence: { fields: `by their names${wasEdited ? '; some rows were edited after they were created' : ''}` },
    notes: where([!/^(id|uuid|guid|pk)$/.test(wordsOf(id)), `The id is taken to be "${id}". Name another with --id.`]),
  };
  const others = times.filter((it) => it !== modified && it !== created && !copies.some(([copy]) => copy === it));
  return {
    ...joined(own, inferTombstones(rows, id, String([...params]))),
    clocks: [modified, created, ...others].filter((it) => it !== undefined),
  };
}
