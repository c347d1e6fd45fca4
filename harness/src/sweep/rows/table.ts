import { isSet, saysDeleted } from '#server/verdict/values.js';
import { type ClientRows, getPath, type Id, isId, type Row } from '#shared';
import { contentOf } from './content.js';

/** How the rows of a stream are told apart and compared. */
export interface Layout {
  /** Empty where rows are known by their content. */
  keys: string[];
  /** The paths that are not compared. */
  skipped: Set<string>;
  /** The ids that stand on different rows, which are therefore known by their content. */
  shared?: Set<string>;
}

/** The copies that an output holds of one row. */
export interface Held {
  /** Undefined for a row that is known by its content. */
  id: Id | undefined;
  copies: Row[];
}

export interface Table {
  rows: Map<string, Held>;
  deleted: Set<string>;
}

function idOf(row: Row, keys: string[]): Id | undefined {
  const values = keys.map((key) => row[key] ?? getPath(row, key));
  if (values.length === 0 || !values.every(isId)) return undefined;
  return values.length === 1 ? values[0] : values.map((value) => String(value).replaceAll('/', '//')).join('/');
}

function isTombstone(row: Row, output: ClientRows | undefined): boolean {
  return output?.tombstone ? isSet(getPath(row, output.tombstone)) : output?.kind === 'log' && saysDeleted(row.deleted);
}

/** The ids that stand on live rows with different content, of which a log's last line would hide the others. */
export function sharedIds(output: ClientRows, { keys, skipped }: Layout): Set<string> {
  const [first, shared] = [new Map<string, Row>(), new Set<string>()];
  for (const row of output.rows) {
    const id = idOf(row, keys)?.toString();
    if (id === undefined || isTombstone(row, output)) continue;
    const rival = first.get(id);
    if (!rival) first.set(id, row);
    else if (contentOf(rival, skipped) !== contentOf(row, skipped)) shared.add(id);
  }
  return shared;
}

/** In a log, the last line of an id wins, and a tombstone removes the id. */
export function tableOf(output: ClientRows | undefined, { keys, skipped, shared }: Layout): Table {
  const table: Table = { rows: new Map(), deleted: new Set() };
  const isLog = output?.kind === 'log';
  for (const row of output?.rows ?? []) {
    const own = idOf(row, keys);
    const id = shared?.has(String(own)) ? undefined : own;
    const identity = id === undefined ? contentOf(row, skipped) : `#${id}`;
    const held = table.rows.get(identity);
    if (id !== undefined && isTombstone(row, output)) {
      table.rows.delete(identity);
      table.deleted.add(identity);
    } else if (held && (own === undefined || !isLog)) held.copies.push(row);
    else table.rows.set(identity, { id, copies: [row] });
  }
  return table;
}

export function rowsOf({ rows }: Table): Row[] {
  return [...rows.values()].flatMap(({ id, copies }) => (id === undefined ? copies : copies.slice(-1)));
}
