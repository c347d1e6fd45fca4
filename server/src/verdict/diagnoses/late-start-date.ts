import { isLower, passes } from '../../model/bound.js';
import { askedFor, momentOf, nameOf } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

export const lateStartDate: Diagnosis = {
  name: 'late-start-date',
  summary: 'Began its first load at a time after the oldest rows.',
  cure: "Set the client's start date before the source's oldest row, which can be years old.",
  match({ bookmark, pages, source, rows }) {
    if (!bookmark || source.run > 1) return undefined;
    const { version } = rows.reduce((a, b) => (b.version.stamp.time < a.version.stamp.time ? b : a));
    const startsLater = pages.every(
      ({ query }) => !query || query.bounds.some((it) => isLower(it.filter) && !passes(version, it, source.log)),
    );
    if (!startsLater) return undefined;
    const row = `${nameOf(version)} has ${momentOf(source, version, bookmark.bound.filter.field)}`;
    return {
      request: bookmark.entry.request,
      message: `${askedFor(bookmark)}. ${row}, and no request went back so far.`,
    };
  },
};
