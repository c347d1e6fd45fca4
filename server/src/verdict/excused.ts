import { isLive, type Version } from '../model/log.js';
import { seqsOf } from '../model/spans.js';
import type { History } from './history.js';

/**
 * A client owes nothing of a version that was written during its attempt, or whose time has yet to come.
 * `isOwed` names the versions that were written during the attempt and are owed all the same.
 */
export function isExcused(version: Version, source: History, isOwed?: (version: Version) => boolean): boolean {
  if ((version.seq > source.attemptStart && !isOwed?.(version)) || version.stamp.odd === 'future') return true;
  return (source.excusesDeletes && !isLive(version)) || isOutOfReach(version, source);
}

/** A client finds a child through its parents, so it owes nothing under one that is deleted or is itself excused. */
function isOutOfReach({ n }: Version, { log, parent: above }: History): boolean {
  const parent = above && log.parentOf(n);
  return parent !== undefined && (!isLive(parent) || isExcused(parent, above as History));
}

/** A test need not say where one sync ends. A version that a later listing has delivered is owed from then on. */
export function relisted({ isByHand, entries, attemptStart, log }: History): (version: Version) => boolean {
  const owed = new Set<number>();
  /** The log's length when each open listing began. */
  const starts = new Map<string | undefined, number>();
  for (const { delivered, partition, logLength, versions, hasMore } of isByHand && log.length > attemptStart
    ? entries
    : []) {
    if (!delivered) continue;
    const start = starts.get(partition) ?? logLength;
    if (start > attemptStart) for (const seq of seqsOf(versions)) if (seq <= start) owed.add(seq);
    if (hasMore) starts.set(partition, start);
    else starts.delete(partition);
  }
  return ({ seq }) => owed.has(seq);
}
