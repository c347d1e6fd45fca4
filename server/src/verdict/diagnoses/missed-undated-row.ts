import { askedFor, nameOf } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

export const missedUndatedRow: Diagnosis = {
  name: 'missed-undated-row',
  summary: 'Always filtered by a time that some rows lack.',
  cure: 'Make the first load with no time filter, and reload that way from time to time.',
  match({ bookmark, first: { version } }) {
    if (!bookmark || version.stamp.odd !== 'absent') return undefined;
    const message = `${askedFor(bookmark)}. ${nameOf(version)} has no ${bookmark.bound.filter.field}, so no such filter lets it through.`;
    return { request: bookmark.entry.request, message };
  },
};
