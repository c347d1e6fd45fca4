import { isUpper } from '../model/bound.js';
import type { Entry } from '../model/journal.js';
import { comparerOf } from '../model/listing.js';
import type { Version } from '../model/log.js';
import { type Order, orderOf } from '../model/query.js';
import { type Span, seqsOf } from '../model/spans.js';
import type { History } from '../verdict/history.js';

/** Every version of every row, partition by partition, in the order in which the client was paging. A place is an index in that order. */
export class Places {
  readonly order: Order;
  readonly versions: Version[];
  private readonly bySeq: Int32Array;

  constructor({ log, entries, profile }: History) {
    this.order = entries.findLast((it) => it.query)?.query?.order ?? orderOf(profile);
    const compare = comparerOf(this.order);
    const ranks = new Map(
      [...new Set(log.versions.map(({ n }) => log.partitions.of(n)))].map((it, rank) => [it, rank]),
    );
    const rank = ({ n }: Version): number => ranks.get(log.partitions.of(n)) as number;
    this.versions = log.versions.toSorted((a, b) => rank(a) - rank(b) || compare(a, b));
    this.bySeq = new Int32Array(log.length + 1);
    for (const [place, { seq }] of this.versions.entries()) this.bySeq[seq] = place;
  }

  of({ seq }: Pick<Version, 'seq'>): number {
    return this.bySeq[seq] as number;
  }

  /** The places of a page's rows, as ascending runs of neighbours. */
  onPage({ versions }: Entry): Span[] {
    const spans: Span[] = [];
    for (const place of Int32Array.from(seqsOf(versions), (seq) => this.of({ seq })).sort()) {
      const open = spans.at(-1);
      if (open && place <= open[1] + 1) open[1] = place;
      else spans.push([place, place]);
    }
    return spans;
  }

  /** The furthest place that a request took the client to: past all of them at the end of a listing, or -1. */
  reachOf(entry: Entry): number {
    const { delivered, query, hasMore } = entry;
    if (!delivered || !query) return -1;
    // The end of a window with an upper bound is not the end of the rows.
    if (!hasMore && !query.bounds.some(({ filter }) => isUpper(filter))) return this.versions.length;
    if (query.order.by !== this.order.by || query.order.descending !== this.order.descending) return -1;
    return this.onPage(entry).at(-1)?.[1] ?? -1;
  }
}
