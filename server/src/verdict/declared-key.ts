import { type ClientRows, getPath, groupBy, type Row, stringifyJson } from '#shared';
import type { History } from './history.js';
import type { Doubt } from './report.js';

/** Undefined where the row lacks a part of it. */
export function keyValue(row: Row, key: string[]): string | undefined {
  const values = key.map((field) => getPath(row, field) ?? null);
  return values.includes(null) ? undefined : stringifyJson(values);
}

/** Rows that were grown from samples repeat the samples' values, which says nothing of the real API. */
function isTrueClash(rows: Row[], { log }: History, key: string[]): boolean {
  const { samples } = log.dataset;
  if (!samples || key.every((field) => log.spec.idFields.includes(field))) return true;
  const own = rows.flatMap((row) => log.find(log.keyIn(row) ?? '') ?? []);
  return (
    new Set(own.filter(({ n, content }) => n < samples.length || content?.origin === 'given').map(({ n }) => n)).size >
    1
  );
}

/** The rows that a destination is left with when it upserts on the key that the connector declares. */
export function upserted(output: ClientRows, source: History): { rows: Row[]; doubt?: Doubt } {
  const { rows, declared: { key, outranked = [] } = {} } = output;
  const { log } = source;
  if (!key || log.spec.idFields.every((field) => key.includes(field))) return { rows };
  const groups = groupBy([...outranked, ...rows], (row) => keyValue(row, key));
  groups.delete(undefined);
  const clashes = [...groups.values()].filter((group) => new Set(group.map((row) => String(log.keyIn(row)))).size > 1);
  if (clashes.length === 0) return { rows };
  if (clashes.some((group) => isTrueClash(group, source, key)))
    return { rows: rows.filter((row) => (groups.get(keyValue(row, key))?.at(-1) ?? row) === row) };
  const reason = `The connector's key is ${key.join(', ')}, which the rows that were grown from the samples share. Whether real rows do was not seen.`;
  const settle =
    'If that key tells real rows apart, make it the `id` in the config. If not, give two samples that share it.';
  // Those that the destination turned down go first, so that it is not blamed for the growing.
  const kept = new Set(rows.map((row) => String(log.keyIn(row))));
  return {
    rows: [...outranked.filter((row) => !kept.has(String(log.keyIn(row)))), ...rows],
    doubt: { reason, settle },
  };
}
