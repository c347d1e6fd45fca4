import { parseTime } from '#shared';
import { type Bound, isLower } from '../api/bounds.js';
import type { Entry } from '../source/journal.js';
import type { Evidence, Explanation } from './explanation.js';

const CLOCK_SLACK_MS = 30_000;

/** The row was left out by a filter of this request. */
export function byBound(evidence: Evidence, entry: Entry, bound: Bound): Explanation {
  const { first, source, pages } = evidence;
  const { filter, subject, text, value, unit } = bound;
  const { request } = entry;
  const asked = `Request ${request} asked for ${filter.param}=${filter.prefix ?? ''}${text}`;
  const { version } = first;
  if (bound.byDefault) {
    const off = filter.any ? ` Send ${filter.param}=${filter.any} to get every row.` : '';
    const message = `Request ${request} did not send ${filter.param}, so the source applied ${filter.param}=${text}.${off}`;
    return { request, mistake: 'default-filter', message };
  }
  const written = `${version.id} was written at tick ${version.stamp.tick}`;
  if (!isLower(filter))
    return { request, message: `${asked}, which leaves out ${version.id}, and no later request covered it.` };
  if (subject === 'field' || (subject === 'created' && version.previous)) {
    const message = `${asked}. ${written}, but its ${filter.field} is older than that, so it was never served.`;
    return { request, mistake: 'event-time-filter', message };
  }
  const own = subject === 'tick' ? version.stamp.tick : Math.floor(version.stamp.time / unit);
  if (own === value) {
    const message = `${asked}, which is exclusive. ${version.id} has exactly that ${filter.field}, so it was never served.`;
    return { request, mistake: 'exclusive-time-filter', message };
  }
  const served = pages.filter((it) => it.delivered && it.request < request).flatMap((it) => it.versions);
  const newest = served.reduce((max, [, last]) => Math.max(max, source.log.versions[last - 1]?.stamp.time ?? 0), 0);
  if (subject !== 'tick' && value > Math.floor(newest / unit)) {
    const sent = parseTime(text, filter.format ?? source.profile.time.format) ?? 0;
    // One step past the newest row may be arithmetic on that row's time, and no clock at all.
    const nearClock = sent !== newest + unit && pages.some((it) => Math.abs(it.time - sent) < CLOCK_SLACK_MS);
    const origin = nearClock ? ", and matches the client's own clock" : '';
    const message = `${asked}. That is later than any row it had been given${origin}. ${version.id} was written before that time.`;
    return { request, mistake: nearClock ? 'own-clock-marker' : undefined, message };
  }
  return { request, message: `${asked}, but ${written}, which is before that, and had not been served.` };
}
