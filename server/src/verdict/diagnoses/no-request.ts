import { isInAttempt } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';
import { isLeftAlone } from './streams/family.js';

export const noRequest: Diagnosis = {
  name: 'no-request',
  summary: 'Claimed to be complete without asking for a page.',
  cure: 'Find why it did nothing, as with a lock or a "done" mark left by an earlier start, or a bookmark that lies in the future. If it cannot sync, exit non-zero.',
  match({ source, deliveredBy }) {
    const isOwn = isLeftAlone(source);
    const last = (isOwn ? source.entries : source.journal.entries).findLast((it) => it.query || it.error);
    // Rows that were delivered in an earlier run should have been stored then, whatever this attempt did.
    if (!last || isInAttempt(last, source) || (deliveredBy && deliveredBy.run < source.run)) return undefined;
    const start = source.attempt > 1 ? `Attempt ${source.attempt} of run ${source.run}` : `Run ${source.run}`;
    return {
      request: null,
      message: `${start} asked for no page${isOwn && source.all.length > 1 ? ` of ${source.name}` : ''}, and claimed to be complete.`,
    };
  },
};
