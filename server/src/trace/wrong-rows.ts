import type { Entry } from '../source/journal.js';
import type { Version } from '../source/log.js';
import type { Source } from '../source/source.js';
import { firstIndex } from '../source/view.js';
import { Deliveries } from '../verdict/deliveries.js';
import type { Finding, RowKind } from '../verdict/report.js';
import type { Places } from './places.js';

export interface Blamed {
  /** The version that the client should have held. */
  version: Version;
  /** The request that brought it, or should have. */
  entry: Entry | undefined;
}

/**
 * Finds the first request that went past a version without it, from when it was written. Versions must be asked for in
 * order of place: the search then goes on from where it last ended, and all of them cost one pass.
 */
function passerFinder(entries: Entry[], places: Places): (version: Version) => Entry | undefined {
  const reaches = entries.map((entry) => places.reachOf(entry));
  const searched = new Map<number, number>();
  return (version) => {
    if (version.op === 'purge' && places.order.by !== 'seq') return undefined;
    const since = firstIndex(0, entries.length, (index) => (entries[index] as Entry).logLength >= version.seq);
    let at = searched.get(since) ?? since;
    while (at < entries.length && (reaches[at] as number) < places.of(version)) at++;
    searched.set(since, at);
    return entries[at];
  };
}

/** A finding explains its first row. This names a request for each of its rows, in order of place. */
export function wrongRows({ kind, cause, run, ids }: Finding, source: Source, places: Places): Blamed[] {
  const { log, journal, batches } = source;
  const logLength = batches.findLast((batch) => batch.run <= run)?.to ?? 0;
  const versions = ids
    .flatMap((id) => log.asOf(log.find(id)?.n ?? -1, logLength) ?? [])
    .sort((a, b) => places.of(a) - places.of(b));
  if (kind === 'unexpected' || versions.length === 0) return [];

  const entries = journal.entries.filter((entry) => entry.run <= run);
  const deliveries = new Deliveries(entries, log.length);
  const passer = passerFinder(entries, places);
  const entryOf = (version: Version): Entry | undefined => {
    if (cause === 'never-served') return passer(version);
    if (cause === 'lost-in-transit') return deliveries.failedIn(version);
    return deliveries.notKeptFrom({ kind: kind as RowKind, version, held: undefined, fields: [] });
  };
  return versions.map((version) => ({ version, entry: entryOf(version) }));
}
