import type { Entry } from '../model/journal.js';
import { comparerOf } from '../model/listing.js';
import { Deliveries } from './deliveries.js';
import type { Loss } from './evidence.js';
import { explain } from './explain.js';
import type { History } from './history.js';
import type { Inspection, WrongRow } from './inspect.js';
import { partitionFindings } from './partition-findings.js';
import { type Cause, type Finding, finding } from './report.js';

export function rowFindings({ wrong, held, output }: Inspection, source: History, heldBefore: Uint8Array): Finding[] {
  if (wrong.length === 0) return [];
  const pages = source.entries.filter((it) => it.query || it.error);
  const known = { source, held, deliveries: new Deliveries(pages, source.log.length), output };
  const inListing = (rows: WrongRow[], own: Entry[]): Finding[] =>
    listingFindings(rows, { ...known, pages: own }, heldBefore);
  return partitionFindings(wrong, pages, source, inListing);
}

/** One finding for each kind and cause, with its ids in the order in which the client was paging. */
function listingFindings(wrong: WrongRow[], known: Omit<Loss, 'cause' | 'rows'>, heldBefore: Uint8Array): Finding[] {
  const { source, pages, deliveries } = known;
  const compare = comparerOf(pages.findLast((it) => it.query)?.query?.order ?? { by: 'tick', descending: false });
  wrong.sort((a, b) => compare(a.version, b.version));

  const groups = new Map<string, { cause: Cause; rows: WrongRow[] }>();
  for (const row of wrong) {
    const cause = deliveries.causeOf(row, heldBefore[row.version.n] === 1);
    const group = groups.get(row.kind + cause) ?? { cause, rows: [] };
    groups.set(row.kind + cause, group);
    group.rows.push(row);
  }
  return [...groups.values()].map(({ cause, rows }) =>
    finding({
      kind: (rows[0] as WrongRow).kind,
      cause,
      run: source.run,
      ids: rows.map(({ version }) => source.log.keyOf(version)),
      ...explain({ ...known, cause, rows }),
    }),
  );
}
