import { askedFor, nameOf } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

export const exclusiveTimeFilter: Diagnosis = {
  name: 'exclusive-time-filter',
  summary: 'Asked for rows after the last time that it had seen, and so lost others with that very time.',
  cure: 'Ask again from the last time seen, inclusive, and store rows idempotently.',
  match({ bookmark, first }) {
    if (!bookmark || bookmark.pastAllRows || bookmark.older) return undefined;
    const message = `${askedFor(bookmark)}. That is exclusive, and ${nameOf(first.version)} has exactly that ${bookmark.bound.filter.field}.`;
    return { request: bookmark.entry.request, message };
  },
};
