import { newestTimeBefore } from '../evidence.js';
import { nameOf } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

export const missedSilentUpdate: Diagnosis = {
  name: 'missed-silent-update',
  summary: 'Relied on a modified time that an update did not move.',
  cure: 'Follow a change feed if the API has one, or reload everything from time to time.',
  match(evidence) {
    const { passedBy, first, rows, filteredOut } = evidence;
    const { stamp, previous } = first.version;
    if (passedBy?.query.feed !== 'rows' || previous?.stamp !== stamp || filteredOut?.bound.byDefault) return undefined;
    // Updates that all lie at the newest time need no more than a lookback.
    const newest = newestTimeBefore(evidence);
    if (rows.every(({ version }) => version.stamp.time === newest)) return undefined;
    const { request } = passedBy;
    const message = `${nameOf(first.version)} changed and kept its place in the order. Request ${request} started past it.`;
    return { request, message };
  },
};
