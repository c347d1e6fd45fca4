import { failureOf, isInAttempt } from '../../phrases.js';
import type { Diagnosis } from '../diagnosis.js';
import { askedInAttempt } from './family.js';
import { ancestorsOf, lineageOf } from './lineage.js';

export const gaveUpOnParents: Diagnosis = {
  name: 'gave-up-on-parents',
  summary: "Left a whole listing of parents when one parent's children failed, and claimed to be complete.",
  cure: 'When one listing fails, exit non-zero at the end, and leave the bookmarks that cover it where they were.',
  match(evidence) {
    const { source, first, stopped, deliveredBy } = evidence;
    const last = askedInAttempt(evidence).at(-1);
    // The rows must be ones that the client was on its way to, or still had in hand.
    if (!(stopped || (deliveredBy && deliveredBy === last))) return undefined;
    const calls = source.journal.entries.filter((it) => it.query && isInAttempt(it, source));
    const lastCalls = new Map(calls.map((it) => [`${it.stream} ${it.partition}`, it]));
    const own = lineageOf(source, first.version.n);
    for (const failed of lastCalls.values()) {
      if (failed.delivered || !failed.fault || failed.request < (last?.request ?? 0)) continue;
      const above = ancestorsOf(failed, source).map(({ name }) => name);
      const left = own.find(({ name, pages }) => above.includes(name) && (pages.at(-1)?.request ?? 0) < failed.request);
      if (!left) continue;
      const message = `Request ${failed.request} (${failed.url}) ${failureOf(failed)}. The client then gave up on ${left.name}, and claimed to be complete.`;
      return { request: failed.request, message };
    }
    return undefined;
  },
};
