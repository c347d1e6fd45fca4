import { passes } from '../model/bound.js';
import type { Entry } from '../model/journal.js';
import type { Version } from '../model/log.js';
import { cached } from '../model/memo.js';
import type { Partition } from '../model/streams/partitions.js';
import { firstIndex } from '../model/view.js';
import { Deliveries } from '../verdict/deliveries.js';
import type { History } from '../verdict/history.js';
import type { Finding, RowKind } from '../verdict/report.js';
import type { Places } from './places.js';

export interface Blamed {
  /** The version that the client should have held. */
  version: Version;
  /** The request that brought it, or should have. */
  entry: Entry | undefined;
}

/** Finds the request from which on a run was past a version for good, among those made since it was written. */
function passerFinder(entries: Entry[], places: Places): (version: Version) => Entry | undefined {
  const pages = entries.map((entry) => ({ entry, reach: places.reachOf(entry) })).filter(({ reach }) => reach >= 0);
  // A client that starts again falls back. Taking the least of what follows makes the reaches rise, for a binary search.
  let least = Number.POSITIVE_INFINITY;
  for (const page of pages.toReversed()) page.reach = least = Math.min(least, page.reach);
  return (version) => {
    if (version.op === 'purge' && places.order.by !== 'seq') return undefined;
    const isPast = (index: number): boolean => {
      const { entry, reach } = pages[index] as (typeof pages)[number];
      return entry.logLength >= version.seq && reach >= places.of(version);
    };
    return pages[firstIndex(0, pages.length, isPast)]?.entry;
  };
}

/** A finding explains its first row. This names a request for each of its rows, in order of place. */
export function wrongRows({ kind, cause, run, request, ids }: Finding, source: History, places: Places): Blamed[] {
  const { log, batches } = source;
  const logLength = batches.findLast((batch) => batch.run <= run)?.to ?? 0;
  const versions = ids
    .flatMap((id) => log.asOf(log.find(id)?.n ?? -1, logLength) ?? [])
    .sort((a, b) => places.of(a) - places.of(b));
  if (kind === 'unexpected' || versions.length === 0) return [];

  const entries = source.entries.filter((entry) => entry.run <= run);
  const deliveries = new Deliveries(entries, log.length);
  const passers = new Map<Partition | undefined, (version: Version) => Entry | undefined>();
  const passer = (version: Version): Entry | undefined => {
    const partition = log.partitions.of(version.n);
    const isOwn = (entry: Entry): boolean => entry.run === run && entry.query?.partition === partition;
    return cached(passers, partition, () => passerFinder(entries.filter(isOwn), places))(version);
  };
  const named = entries.find((entry) => entry.request === request);
  const filteredOut = (version: Version): boolean | undefined =>
    named?.query?.bounds.some((bound) => named.logLength >= version.seq && !passes(version, bound, log));
  const entryOf = (version: Version): Entry | undefined => {
    if (cause === 'never-served') return filteredOut(version) ? named : passer(version);
    if (cause === 'lost-in-transit') return deliveries.failedIn(version);
    return deliveries.notKeptFrom({ kind: kind as RowKind, version, held: undefined, fields: [] });
  };
  return versions.map((version) => ({ version, entry: entryOf(version) }));
}
