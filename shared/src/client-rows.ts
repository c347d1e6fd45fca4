import type { Row } from './json.js';

/** What a connector has told its destination of a stream, and what came of that. */
export interface Declared {
  /** The destination keeps one row for each value of these fields. */
  key?: string[];
  /** Among the rows with one key, it keeps that with the greatest value here. */
  cursor?: string;
  /** The rows that it turned down for their cursor. */
  outranked?: Row[];
  /** The fields that it dropped, because the schema lacks them. */
  undeclared?: string[];
  /** Records came with no schema at all. */
  isSchemaless?: boolean;
}

/** How a client turns a source's row into one of its own. */
export interface Mapping {
  /** Gives nothing for a row that the client leaves out. */
  map(row: Row): Row | undefined;
  /** What tells the client's rows apart. By default, a field that `map` gives each row a lasting value of its own in. */
  key?: string | ((stored: Row) => unknown);
}

/** What a client holds, in the source's field names. */
export interface ClientRows {
  rows: Row[];
  /**
   * What a second row with the same id means. In a `log` the last one wins. In an `append` table the newest version
   * wins. In a `snapshot` the newest wins too, and the id is reported as duplicated.
   */
  kind: 'log' | 'append' | 'snapshot';
  /** True where the format has no types, or loses some: `"7"` then equals `7`, and `1` equals `true`. */
  untyped?: boolean;
  /** The client's own tombstone column. Any value but null, false, 0 or empty text removes the id. */
  tombstone?: string;
  /** The source's fields that the user has left out of the comparison on purpose. */
  ignored?: string[];
  /** Set where there are no rows because the file or table is not there. It says where they were looked for. */
  absent?: string;
  declared?: Declared;
  /** Set where the rows are in the client's own form, and not in the source's field names. */
  mapping?: Mapping;
}
