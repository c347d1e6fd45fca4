import { groupBy, plural } from '#shared';
import type { Entry } from '../model/journal.js';
import type { History } from './history.js';
import type { WrongRow } from './inspect.js';
import type { Finding } from './report.js';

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
export function partitionFindings(
  wrong: WrongRow[],
  pages: Entry[],
  { log, all }: History,
  inListing: (rows: WrongRow[], pages: Entry[]) => Finding[],
): Finding[] {
  const pagesOf = groupBy(
    pages.filter(({ stream }) => stream !== undefined || all.length === 1),
    ({ partition = '' }) => partition,
  );
  const findings = [...groupBy(wrong, ({ version }) => log.partitions.of(version.n).name)].flatMap(
    ([partition, rows]) =>
      inListing(rows, pagesOf.get(partition) ?? []).map((it) => (partition ? { ...it, partition } : it)),
  );
  if (!log.parents) return findings;
  return [...groupBy(findings, ({ kind, cause, mistake }) => `${kind} ${cause} ${mistake}`).values()].map(joined);
}
