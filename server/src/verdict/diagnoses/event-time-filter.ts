import { isLower } from '../../model/bound.js';
import { testsEventTime } from '../evidence.js';
import { askedFor, nameOf } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

export const eventTimeFilter: Diagnosis = {
  name: 'event-time-filter',
  summary: 'Asked for rows by the time that they are about, or were created, and so missed later writes.',
  cure: 'Ask for rows by when the source last wrote them. If the API cannot, reload everything.',
  match({ filteredOut, first: { version }, source }) {
    if (!filteredOut) return undefined;
    const { entry, bound } = filteredOut;
    if (!isLower(bound.filter) || !testsEventTime(bound, version)) return undefined;
    const when = source.profile.fields.tick ? `at tick ${version.stamp.tick}` : 'since';
    const message = `${askedFor(filteredOut)}. ${nameOf(version)} was written ${when}, but its ${bound.filter.field} is not later than that, so it was never served.`;
    return { request: entry.request, message };
  },
};
