import { deliveredWhole, sameAttempt } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

const KEEPS_FROM_WRITING = /(^|\+)(fill-disk|block-output)(\+|$)/;

export const ignoredFailedWrite: Diagnosis = {
  name: 'ignored-failed-write',
  summary: 'Went on, or exited 0, after a write to its output had failed.',
  cure: 'Save the bookmark only once its rows are written and flushed, and exit non-zero when they cannot be.',
  match({ deliveredBy: entry, first, source }) {
    if (!entry || first.kind !== 'missing') return undefined;
    const struck = source.journal.entries.find(
      (it) => sameAttempt(it, entry) && KEEPS_FROM_WRITING.test(it.fault ?? ''),
    );
    if (!struck) return undefined;
    const message = `${deliveredWhole(entry, first)}. From request ${struck.request} on the output could not be written, and the client never asked for the row again.`;
    return { request: entry.request, message };
  },
};
