import { isInAttempt } from '../../phrases.js';
import type { Diagnosis } from '../diagnosis.js';
import { askedInAttempt, didNotArrive, isLeftAlone, listingName, passedAbove } from './family.js';

export const skippedListing: Diagnosis = {
  name: 'skipped-listing',
  summary: "Never asked for one partition, or for one parent's children.",
  cure: 'Read every partition, and the children of every parent. If the client is not meant to, take the partition out of the config.',
  match(evidence) {
    const { source } = evidence;
    if (askedInAttempt(evidence).length > 0 || isLeftAlone(source)) return undefined;
    if (evidence.cause === 'removed' ? passedAbove(evidence) : !didNotArrive(evidence)) return undefined;
    const last = source.journal.entries.findLast((it) => it.query);
    if (!isInAttempt(last, source)) return undefined;
    const start = source.attempt > 1 ? `Attempt ${source.attempt} of run ${source.run}` : `Run ${source.run}`;
    return { request: null, message: `${start} made no request for ${listingName(evidence)}.` };
  },
};
