import { plural } from '#shared';
import type { Entry } from '../../model/journal.js';
import { sameAttempt } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

export const droppedLastPage: Diagnosis = {
  name: 'dropped-last-page',
  summary: 'Stored none of the last page.',
  cure: 'Store the last page before leaving the loop.',
  match({ deliveredBy: entry, deliveries, first, rows, source, held }) {
    if (!entry || entry.hasMore || first.kind !== 'missing' || rows.length !== entry.rows) return undefined;
    if (rows.some((row) => deliveries.notKeptFrom(row) !== entry)) return undefined;
    // A client that has stored the last page of another listing does not lack the code for it.
    const isKept = ({ versions }: Entry): boolean =>
      versions.some(([seq]) => held[source.log.versions[seq - 1]?.n ?? -1] === 1);
    const lastPages = source.entries.filter((it) => it.delivered && !it.hasMore && sameAttempt(it, entry));
    if (lastPages.some((it) => it !== entry && isKept(it))) return undefined;
    const message = `Request ${entry.request} was the last page. None of its ${plural(entry.rows, 'row')} was stored.`;
    return { request: entry.request, message };
  },
};
