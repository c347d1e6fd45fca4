import { clip } from '#shared';
import type { Entry } from '../../../model/journal.js';
import type { Version } from '../../../model/log.js';
import type { History } from '../../history.js';

/** A row, and the requests for the listing that it is in. */
export interface Listed {
  source: History;
  version: Version;
  /** As in "orders of north", or "the notes of orders 17". */
  name: string;
  pages: Entry[];
}

/** The row with number `n`, then its parent, and so on up. */
export function lineageOf(source: History | undefined, n: number | undefined): Listed[] {
  const version = source?.log.latest[n ?? -1];
  if (!source || !version) return [];
  const { spec, partitions } = source.log;
  const { name: partition, parent } = partitions.of(version.n);
  const name = spec.parent
    ? `the ${spec.name} of ${spec.parent.stream.name} ${clip(partition)}`
    : `${spec.name}${partition && ` of ${clip(partition)}`}`;
  const pages = source.entries.filter((it) => it.query && (it.partition ?? '') === partition);
  return [{ source, version, name, pages }, ...lineageOf(source.parent, parent)];
}

/** The rows above the listing that a request asked for, its parent first. */
export function ancestorsOf(entry: Entry, { all }: History): Listed[] {
  const asked = all.find((it) => it.name === entry.stream);
  return lineageOf(asked?.parent, entry.query?.partition?.parent);
}
