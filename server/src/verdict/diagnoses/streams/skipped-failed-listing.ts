import { failureOf, isInAttempt } from '../../phrases.js';
import type { Diagnosis } from '../diagnosis.js';
import { askedInAttempt, didNotArrive, listingName } from './family.js';

export const skippedFailedListing: Diagnosis = {
  name: 'skipped-failed-listing',
  summary: "Gave up on one partition, or on one parent's children, and claimed to be complete.",
  cure: 'When one listing fails, exit non-zero at the end, and leave the bookmarks that cover it where they were.',
  match(evidence) {
    const last = askedInAttempt(evidence).at(-1);
    if (!last || last.delivered || !last.fault) return undefined;
    // A client that gives a listing up may drop the pages of it that it had in hand.
    const inHand = evidence.first.kind !== 'corrupted' && isInAttempt(evidence.deliveredBy, evidence.source);
    if (!didNotArrive(evidence) && !inHand) return undefined;
    const next = evidence.source.journal.entries.find((it) => it.request > last.request && it.delivered);
    // With no request after it, a failure in one of several listings is still that listing given up.
    if (!next && !last.partition) return undefined;
    const after = next ? `went on to request ${next.request} (${next.url})` : 'stopped';
    const failure = evidence.failed?.entry === last ? '' : `Request ${last.request} ${failureOf(last)}. `;
    return {
      request: last.request,
      message: `${failure}The client gave up on ${listingName(evidence)}, ${after}, and claimed to be complete.`,
    };
  },
};
