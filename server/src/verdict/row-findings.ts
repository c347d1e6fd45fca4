import { groupBy, plural } from '#shared';
import { comparerOf } from '../model/listing.js';
import { Deliveries } from './deliveries.js';
import type { Loss } from './evidence.js';
import { explain } from './explain.js';
import type { History } from './history.js';
import type { Inspection, WrongRow } from './inspect.js';
import { type Cause, type Finding, finding } from './report.js';

/** The same loss under several parents is one finding, which explains the first. */
function joined([first, ...others]: Finding[]): Finding {
  if (others.length === 0) return first as Finding;
  const { partition: _, ...rest } = first as Finding;
  const ids = [rest, ...others].flatMap((it) => it.ids);
  return {
    ...rest,
    ids,
    count: ids.length,
    message: `${rest.message} So too under ${plural(others.length, 'other parent')}.`,
  };
}

/** Each listing of a stream is explained by its own requests, since each has an order and a bookmark of its own. */
export function rowFindings({ wrong, held, output }: Inspection, source: History, heldBefore: Uint8Array): Finding[] {
  if (wrong.length === 0) return [];
  const { log, all } = source;
  const pages = source.entries.filter((it) => it.query || it.error);
  const known = { source, held, deliveries: new Deliveries(pages, log.length), output };
  const pagesOf = groupBy(
    pages.filter(({ stream }) => stream !== undefined || all.length === 1),
    ({ partition = '' }) => partition,
  );
  const byPartition = groupBy(wrong, ({ version }) => log.partitions.of(version.n).name);
  const findings = [...byPartition].flatMap(([partition, rows]) => {
    const own = listingFindings(rows, { ...known, pages: pagesOf.get(partition) ?? [] }, heldBefore);
    return partition ? own.map((it) => ({ ...it, partition })) : own;
  });
  if (!log.parents) return findings;
  return [...groupBy(findings, ({ kind, cause, mistake }) => `${kind} ${cause} ${mistake}`).values()].map(joined);
}

/** One finding for each kind and cause, with its ids in the order in which the client was paging. */
function listingFindings(wrong: WrongRow[], known: Omit<Loss, 'cause' | 'rows'>, heldBefore: Uint8Array): Finding[] {
  const { source, pages, deliveries } = known;
  const compare = comparerOf(pages.findLast((it) => it.query)?.query?.order ?? { by: 'tick', descending: false });
  wrong.sort((a, b) => compare(a.version, b.version));

  const causeOf = (row: WrongRow): Cause => deliveries.causeOf(row, heldBefore[row.version.n] === 1);
  return [...groupBy(wrong, (row) => row.kind + causeOf(row)).values()].map((rows) => {
    const first = rows[0] as WrongRow;
    const cause = causeOf(first);
    const ids = rows.map(({ version }) => source.log.keyOf(version));
    return finding({ kind: first.kind, cause, run: source.run, ids, ...explain({ ...known, cause, rows }) });
  });
}
