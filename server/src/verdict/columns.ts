import { getPath, type Json, type Row, withoutPath, withPath } from '#shared';

export interface ColumnSettings {
  /** Each of the source's fields, as a path, and the client's column that holds it. */
  columns?: Record<string, string>;
  /** Fields or columns to leave out of the comparison. */
  ignore?: string[];
  /** The client's own tombstone column. */
  tombstone?: string;
}

/** A column's name may hold a dot of its own, so the whole name is tried before the path. */
function valueAt(row: Row, column: string): Json | undefined {
  return Object.hasOwn(row, column) ? row[column] : getPath(row, column);
}

function without(row: Row, column: string): Row {
  if (valueAt(row, column) === undefined) return row;
  const { [column]: _, ...rest } = row;
  return Object.hasOwn(row, column) ? rest : withoutPath(row, column);
}

/** Turns a client's row into one with the source's field names. */
export function columnMapper(settings: ColumnSettings, keys: string[]): (row: Row) => Row {
  const { columns = {}, ignore = [], tombstone } = settings;
  const mapped = Object.entries(columns).filter(([field, column]) => keys.includes(field) || !ignore.includes(column));
  // A column that has the name of a mapped field is the client's own, such as a serial `id`.
  const replaced = Object.entries(columns)
    .flat()
    .filter((column) => column !== tombstone);
  const ignored = ignore.filter((field) => !keys.includes(field) && field !== tombstone);
  return (stored) => {
    let row = replaced.reduce(without, stored);
    for (const [field, column] of mapped) {
      const value = valueAt(stored, column);
      if (value !== undefined) row = withPath(row, field, value);
    }
    return ignored.reduce(without, row);
  };
}
