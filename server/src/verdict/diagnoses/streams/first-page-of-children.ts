import type { Entry } from '../../../model/journal.js';
import { sameAttempt } from '../../phrases.js';
import type { Diagnosis } from '../diagnosis.js';
import { familyOf, listingName } from './family.js';

/** Whether the client ever went on from a page that promised more. */
function followsPages(entries: readonly Entry[]): boolean {
  const open = new Map<string | undefined, Entry>();
  return entries.some((entry) => {
    const before = open.get(entry.partition);
    if (entry.delivered && entry.hasMore) open.set(entry.partition, entry);
    return before !== undefined && sameAttempt(before, entry) && before.url !== entry.url;
  });
}

export const firstPageOfChildren: Diagnosis = {
  name: 'first-page-of-children',
  summary: "Read only the first page of each parent's children.",
  cure: "Page through each parent's children to the end, as through any listing.",
  match(evidence) {
    const { stopped, source } = evidence;
    const last = stopped?.last;
    if (!last?.delivered || !last.hasMore || !familyOf(evidence)) return undefined;
    // A client that pages nowhere has a wider mistake, such as stopping at a short page.
    const above = source.parent?.entries ?? [];
    if (followsPages(source.entries) || (above.some((it) => it.hasMore) && !followsPages(above))) return undefined;
    const message = `Request ${last.request} brought the first ${last.rows} of ${listingName(evidence)}, and said that there were more. The client asked for no second page under any parent.`;
    return { request: last.request, message };
  },
};
