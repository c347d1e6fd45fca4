import { clip, getPath, InputError, isId, type Json, type Row, stringifyJson } from '#shared';

/** Rows, and where each stands in its file. */
export interface Rows {
  rows: Row[];
  /** Such as "line 7". */
  placeOf(index: number): string;
}

export const NO_ROWS: Rows = { rows: [], placeOf: () => '' };

/** `placeIn` turns a row's place in the part with that index into its place in the whole. */
export function joinedRows(parts: Rows[], placeIn: (place: string, part: number) => string): Rows {
  const placeOf = (index: number): string => {
    let left = index;
    for (const [at, part] of parts.entries()) {
      if (left < part.rows.length) return placeIn(part.placeOf(left), at);
      left -= part.rows.length;
    }
    return '';
  };
  return { rows: parts.flatMap(({ rows }) => rows), placeOf };
}

export function unreadable(name: string, place: string, problem: string): InputError {
  return new InputError('bad-data', `${name}, ${place}: ${problem}.`);
}

/** One broken row among good ones. In a client's output, that is the client's failure and no wrong call. */
export class BrokenRowError extends InputError {}

export function brokenRow(name: string, place: string, problem: string): InputError {
  return new BrokenRowError('bad-row', `${name}, ${place}: ${problem}.`);
}

/** The error for an item that is no object. `others` says whether any other item is one. */
export function notARow(name: string, place: string, item: Json, others: boolean): InputError {
  return (others ? brokenRow : unreadable)(name, place, `expected a JSON object, but got ${show(item)}`);
}

export function show(value: Json): string {
  return clip(stringifyJson(value));
}

/** Names for a message, cut short where there are many. */
export function listNames(names: Iterable<string>): string {
  return clip([...names].join(', '), 300);
}

/** Why a row has no id at `field`, or undefined where it has one. */
export function idProblem(row: Row, field: string): string | undefined {
  const id = getPath(row, field);
  if (id === null || id === '') return `"${field}" is empty`;
  if (isId(id)) return undefined;
  if (id === undefined) return `the row has no "${field}". Its fields are: ${listNames(Object.keys(row)) || 'none'}`;
  return `"${field}" is ${show(id)}, but an id is text or an integer`;
}
