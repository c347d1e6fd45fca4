import { rowsGiven } from '../evidence.js';
import { momentOf, nameOf } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

export const futureMarker: Diagnosis = {
  name: 'future-marker',
  summary: 'Took its bookmark from a row that is dated in the future.',
  cure: 'Never move the bookmark past the time at which the listing began.',
  match(evidence) {
    const { passedBy, startedPast, bookmark, first, source } = evidence;
    if (!passedBy || !(startedPast || bookmark)) return undefined;
    const future = rowsGiven(evidence, passedBy).findLast(({ version }) => version.stamp.odd === 'future');
    if (!future || (startedPast && startedPast.progress?.row.stamp.odd !== 'future')) return undefined;
    const brought = `Request ${future.page.request} brought ${nameOf(future.version)}, dated in the future (${momentOf(source, future.version)}).`;
    const message = `${brought} Request ${passedBy.request} (${passedBy.url}) then started past ${nameOf(first.version)}.`;
    return { request: passedBy.request, message };
  },
};
