import { LRUCache } from 'lru-cache';
import { compareIds } from '#shared';
import { againstBound, type Bound, isLower, isUpper, passes } from './bound.js';
import type { Version } from './log.js';
import { cached } from './memo.js';
import type { Order, Position, Query } from './query.js';
import type { StreamLog } from './streams/stream-log.js';
import { firstIndex, View } from './view.js';

export const SORT_KEYS: Record<Order['by'], (version: Version) => number> = {
  seq: (version) => version.seq,
  tick: (version) => version.stamp.tick,
  modified: (version) => version.stamp.time,
  created: (version) => version.born.time,
  id: () => 0,
};

/** Sorts versions as a listing in this order has them. */
export function comparerOf({ by, descending, reversesTies }: Order): (a: Version, b: Version) => number {
  const [keyOf, sign, tieSign] = [SORT_KEYS[by], descending ? -1 : 1, reversesTies ? -1 : 1];
  return (a, b) => (keyOf(a) - keyOf(b) || compareIds(a.id, b.id) * tieSign) * sign;
}

/** Whether a listing that starts at `position` can still reach `version`. */
export function isAhead(version: Version, { after }: Position, order: Order): boolean {
  if (!after) return true;
  const sign = order.descending ? -1 : 1;
  const byKey = (SORT_KEYS[order.by](version) - after.key) * sign;
  if (byKey !== 0 || after.id === undefined) return byKey > 0;
  return after.id === '' || compareIds(version.id, after.id) * (order.reversesTies ? -sign : sign) > 0;
}

/** All the rows that a query's filters let through, in its order. Valid until the next write. */
export class Listing {
  readonly length: number;

  constructor(
    private readonly ascending: readonly Version[],
    private readonly from: number,
    private readonly to: number,
    private readonly order: Order,
  ) {
    this.length = Math.max(0, to - from);
  }

  at(index: number): Version | undefined {
    if (index < 0 || index >= this.length) return undefined;
    return this.ascending[this.order.descending ? this.to - 1 - index : this.from + index];
  }

  slice(start: number, end = this.length): Version[] {
    const [low, high] = [Math.max(0, start), Math.min(this.length, end)];
    if (low >= high) return [];
    if (!this.order.descending) return this.ascending.slice(this.from + low, this.from + high);
    return this.ascending.slice(this.to - high, this.to - low).reverse();
  }

  indexOf(position: Position): number {
    if (position.offset !== undefined) return Math.min(position.offset, this.length);
    return firstIndex(0, this.length, (index) => isAhead(this.at(index) as Version, position, this.order));
  }
}

type Wanted = Pick<Query, 'order' | 'bounds' | 'tombstones' | 'asOf'> & Partial<Pick<Query, 'feed'>>;

/**
 * Finds listings in O(log n). A bound on the sort key narrows by binary search. Any other set of filters gets a view
 * of its own, which costs one pass for the first page.
 */
export class Listings {
  private readonly views = new LRUCache<string, View>({ max: 8 });

  private readonly fixed = new LRUCache<string, Version[]>({ max: 4 });

  /** `versions` is the part of the log that is listed. It may grow. */
  constructor(
    private readonly log: StreamLog,
    private readonly versions: readonly Version[] = log.versions,
  ) {}

  find(wanted: Wanted): Listing {
    const { order, bounds } = wanted;
    const narrows = (bound: Bound): boolean =>
      bound.subject === order.by && (isLower(bound.filter) || isUpper(bound.filter));
    const rows = this.rows({ ...wanted, bounds: bounds.filter((bound) => !narrows(bound)) });
    let [from, to] = [0, rows.length];
    for (const bound of bounds.filter(narrows)) {
      const inclusive = bound.filter.op === 'gte' || bound.filter.op === 'lt';
      const edge = firstIndex(
        from,
        to,
        (i) => againstBound(rows[i] as Version, bound, this.log) >= (inclusive ? 0 : 1),
      );
      if (isLower(bound.filter)) from = edge;
      else to = edge;
    }
    return new Listing(rows, from, to, order);
  }

  private rows({ feed, order, bounds, tombstones = true, asOf }: Wanted): readonly Version[] {
    const { log, versions } = this;
    if (feed === 'changes' && bounds.length === 0) return versions;
    const tests = bounds.map(({ filter, text, value, byDefault }) => [filter.field, filter.op, text, value, byDefault]);
    const name = `${feed} ${order.by} ${order.reversesTies} ${tombstones} ${tests.length > 0 ? JSON.stringify(tests) : '[]'}`;
    const accepts = (version: Version): boolean =>
      (tombstones === true || (version.op === 'delete') === (tombstones === 'only')) &&
      bounds.every((bound) => passes(version, bound, log));
    if (feed === 'changes') return cached(this.fixed, name + versions.length, () => versions.filter(accepts));
    const ascending = comparerOf({ ...order, descending: false });
    if (asOf === undefined) return cached(this.views, name, () => new View(versions, ascending, accepts)).rows();
    return cached(this.fixed, name + asOf, () =>
      versions
        .filter((it) => it.seq <= asOf && !(it.next && it.next.seq <= asOf) && it.op !== 'purge' && accepts(it))
        .sort(ascending),
    );
  }
}
