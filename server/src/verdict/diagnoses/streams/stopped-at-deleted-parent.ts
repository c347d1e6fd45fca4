import { isInAttempt } from '../../phrases.js';
import type { Diagnosis } from '../diagnosis.js';
import { askedInAttempt, familyOf } from './family.js';

export const stoppedAtDeletedParent: Diagnosis = {
  name: 'stopped-at-deleted-parent',
  summary: "Stopped at the 404 for a deleted parent's children, and claimed to be complete.",
  cure: "Take a 404 for one parent's children as no children, and go on with the other parents.",
  match(evidence) {
    const { source, stopped, deliveredBy } = evidence;
    const entries = source.journal.entries;
    const refused = entries.findLast((it) => it.error?.code === 'deleted-parent' && isInAttempt(it, source));
    if (!refused || !(stopped || deliveredBy)) return undefined;
    const family = familyOf(evidence);
    const last = askedInAttempt(evidence).at(-1);
    const later = entries.filter((it) => it.request > refused.request);
    // The rows must be ones that the client was on its way to, and it must not have gone on with what it had in hand.
    const inHand =
      deliveredBy && deliveredBy === last && last.request < refused.request && last.stream !== refused.stream;
    const wasNext = family
      ? !last && (family.sent.length > 0 || later.length === 0)
      : last
        ? last.hasMore && last.request < refused.request
        : later.length === 0;
    if (!(deliveredBy ? inHand : wasNext) || later[0]?.stream === refused.stream) return undefined;
    const message = `Request ${refused.request} (${refused.url}) got a 404, since that parent had just been deleted. The client did not go on to the other parents.`;
    return { request: refused.request, message };
  },
};
