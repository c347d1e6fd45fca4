import { clip, getPath, oneLine, stringifyJson } from '#shared';
import type { Explanation } from './diagnoses/diagnosis.js';
import { DIAGNOSES } from './diagnoses/index.js';
import { type Evidence, gatherEvidence, type Loss } from './evidence.js';
import {
  askedFor,
  deliveredWhole,
  endedAt,
  failureOf,
  momentOf,
  nameOf,
  notAskedAgain,
  placeOf,
  repeats,
} from './phrases.js';
import type { Finding } from './report.js';

function describeFilter(evidence: Evidence, filteredOut: NonNullable<Evidence['filteredOut']>): string {
  const { source, first, bookmark } = evidence;
  const asked = askedFor(filteredOut);
  if (!bookmark) return `${asked}, which leaves out ${nameOf(first.version)}, and no later request covered it.`;
  const row = (!bookmark.pastAllRows && bookmark.older) || first.version;
  const has = `${nameOf(row)} has ${momentOf(source, row, bookmark.bound.filter.field)}`;
  if (bookmark.pastAllRows) return `${asked}. That is later than any row it had been given. ${has}.`;
  return `${asked}. ${has}, and had not been served.`;
}

/** What the journal shows where no diagnosis matches. It names no mistake. */
function describe(evidence: Evidence): Explanation {
  const { source, pages, deliveries, rows, first, deliveredBy, failed, filteredOut, startedPast } = evidence;
  if (deliveredBy) {
    const again = repeats(new Set(rows.map((row) => deliveries.notKeptFrom(row))).size - 1);
    const message = `${deliveredWhole(deliveredBy, first)}, but it is not in the output.${again}`;
    return { request: deliveredBy.request, message };
  }
  if (failed?.next && !failed.restarted) {
    return { request: failed.entry.request, message: notAskedAgain(failed.next, deliveries.failuresOf(rows).size) };
  }
  if (filteredOut) return { request: filteredOut.entry.request, message: describeFilter(evidence, filteredOut) };
  if (startedPast) {
    const { request, url, query } = startedPast.entry;
    const started = `Request ${request} (${url}) started past ${placeOf(source, first.version, query.order)}.`;
    return { request, message: endedAt(source, startedPast.progress, query.order) + started };
  }
  const last = pages.findLast((it) => it.run === source.run);
  const request = last?.request ?? null;
  if (!evidence.stopped) return { request, message: `Run ${source.run} was sent it again.` };
  if (!last) return { request, message: `The client asked for no page in run ${source.run}.` };
  return {
    request,
    message: `No request of run ${source.run} covered them. The last was number ${request} (${last.url}).`,
  };
}

/** The opening sentences for a row that was removed, or whose page failed. */
function describeCause({ cause, failed, first }: Evidence): string {
  if (cause === 'removed')
    return `${nameOf(first.version)} was held after an earlier run, is still live, and is gone now. `;
  if (!failed) return '';
  const restart = failed.restarted ? 'It was not served after the restart. ' : '';
  return `Request ${failed.entry.request} ${failureOf(failed.entry)}, with ${nameOf(first.version)} on its page. ${restart}`;
}

/** The closing sentence for a row that is held with a wrong value. */
function describeDifference({ source, output, first: { held, expected, fields, version } }: Evidence): string {
  const stamps: unknown[] = [source.profile.fields.tick, source.profile.fields.modified];
  const field = fields.find((name) => !stamps.includes(name)) ?? fields[0];
  if (field === undefined) return '';
  const [got, wanted] = [held, expected].map((row) => clip(stringifyJson(row?.[field] ?? getPath(row, field))));
  return ` ${nameOf(version)} is held with ${field} ${got}; ${output.mapping ? '`map` gives' : 'the source has'} ${wanted}.`;
}

/** A scenario's cure is for what the scenario did. A row that it never touched was lost by some other mistake. */
function metTheScenario({ source, first: { version }, deliveredBy, failed, passedBy, stopped }: Evidence): boolean {
  if ([deliveredBy, failed?.entry, passedBy, stopped?.last].some((entry) => entry?.fault)) return true;
  if (deliveredBy) return version.content?.origin === 'hard-value';
  return passedBy !== undefined && version.seq > (source.batches[0]?.to ?? 0);
}

function diagnose(evidence: Evidence): Explanation & Pick<Finding, 'mistake' | 'fix'> {
  for (const { name, cure, match } of DIAGNOSES) {
    const explanation = match(evidence);
    if (explanation) return { ...explanation, mistake: name, fix: cure };
  }
  return {
    ...describe(evidence),
    mistake: null,
    fix: (metTheScenario(evidence) && evidence.source.scenario.cure) || null,
  };
}

/** Says what the journal shows about the first row of a loss, and no more. */
export function explain(loss: Loss): Pick<Finding, 'request' | 'message' | 'mistake' | 'fix'> {
  const evidence = gatherEvidence(loss);
  const { request, message, mistake, fix } = diagnose(evidence);
  return {
    request: evidence.failed?.entry.request ?? request,
    message: oneLine(describeCause(evidence) + message + describeDifference(evidence)),
    mistake,
    fix,
  };
}
