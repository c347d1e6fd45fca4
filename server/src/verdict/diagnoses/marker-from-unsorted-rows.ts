import { askedFor, momentOf, nameOf } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

export const markerFromUnsortedRows: Diagnosis = {
  name: 'marker-from-unsorted-rows',
  summary: 'Took the newest time in a listing that was not in rising order of that time.',
  cure: 'Move the bookmark only after a complete listing, and to a time before that listing began.',
  match({ bookmark, source }) {
    if (!bookmark?.older || bookmark.pastAllRows) return undefined;
    const { entry, bound, given, older } = bookmark;
    const { field } = bound.filter;
    const order = given.at(-1)?.query?.order;
    // Modified times rise with ticks, so an order by one is an order by the other.
    const clockOf = (name: string): string => (name === 'tick' || name === 'seq' ? 'modified' : name);
    if (!order || (clockOf(order.by) === clockOf(bound.subject) && !order.descending)) return undefined;
    const unserved = `${nameOf(older)} has ${momentOf(source, older, field)}, and had not been served.`;
    const message = `${askedFor(bookmark)}. ${unserved} The listing before was not in rising order of ${field}, so the newest one seen says nothing of older rows.`;
    return { request: entry.request, message };
  },
};
