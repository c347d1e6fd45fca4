import { isUpper, passes } from '../../model/bound.js';
import { askedFor, momentOf, nameOf } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

export const gapBetweenWindows: Diagnosis = {
  name: 'gap-between-windows',
  summary: 'Listed by windows of time that do not meet.',
  cure: 'Start each window exactly where the one before ended, with that time inside one of the two.',
  match({ bookmark, pages, source, first }) {
    if (!bookmark) return undefined;
    const excluding = pages
      .filter((entry) => entry.run === source.run && entry.query)
      .map((entry) => ({ entry, bound: entry.query?.bounds.find((it) => !passes(first.version, it, source.log)) }));
    if (excluding.some(({ bound }) => !bound)) return undefined;
    const { entry, bound } = excluding.findLast((it) => it.bound && isUpper(it.bound.filter)) ?? {};
    if (!entry || !bound) return undefined;
    const row = `${nameOf(first.version)} has ${momentOf(source, first.version, bound.filter.field)}`;
    const message = `${askedFor({ entry, bound })}. ${askedFor(bookmark)}. ${row}, which is in no window.`;
    return { request: bookmark.entry.request, message };
  },
};
