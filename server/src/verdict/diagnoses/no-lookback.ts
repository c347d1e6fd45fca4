import { newestTimeBefore } from '../evidence.js';
import { askedFor, endedAt, momentOf, nameOf, placeOf } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

export const noLookback: Diagnosis = {
  name: 'no-lookback',
  summary: 'Went on exactly from its bookmark, and the source wrote a row at or behind it.',
  cure: 'Start each run a little before the saved position, and store rows idempotently.',
  match(evidence) {
    const { bookmark, startedPast, source, first } = evidence;
    const { version } = first;
    if (version.stamp.time > newestTimeBefore(evidence)) return undefined;
    if (bookmark) {
      const late = `The source wrote ${nameOf(version)} late, with ${momentOf(source, version, bookmark.bound.filter.field)}, after it had served rows as new as that.`;
      return { request: bookmark.entry.request, message: `${askedFor(bookmark)}. ${late}` };
    }
    if (!startedPast || startedPast.entry.query.position.offset !== undefined) return undefined;
    const { request, query } = startedPast.entry;
    const landed = `After that, the source wrote a row at ${placeOf(source, version, query.order)}`;
    const message = `${endedAt(source, startedPast.progress, query.order)}${landed}, behind the position from which request ${request} went on.`;
    return { request, message };
  },
};
