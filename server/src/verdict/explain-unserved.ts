import { plural } from '#shared';
import { type Bound, isLower, passes } from '../api/bounds.js';
import { isAhead, SORT_KEYS } from '../api/listing.js';
import type { Query } from '../api/query.js';
import type { Entry } from '../source/journal.js';
import { type Evidence, type Explanation, failureOf, keyOf, placeOf, repeats, sameAttempt } from './explanation.js';

type Asked = Entry & { query: Query };

const isTickOnly = ({ query }: Entry): boolean =>
  query?.position.after !== undefined && query.position.after.id === undefined;

/** The last page that arrived before this request. */
function pageBefore({ pages }: Evidence, entry: Entry): Entry | undefined {
  return pages.findLast((it) => it.request < entry.request && it.delivered && it.rows > 0);
}

/** Whether the row lay behind where a request started. For counted pages, the page's own first row shows that. */
function startsPast({ first: { version }, source }: Evidence, { query, versions }: Asked): boolean {
  if (query.position.offset === undefined) return !isAhead(version, query.position, query.order);
  const top = source.log.versions[(versions[0]?.[0] ?? 0) - 1];
  if (!top) return query.position.offset > 0;
  return !isAhead(version, { after: { key: SORT_KEYS[query.order.by](top), id: top.id } }, query.order);
}

function excludingBound({ first, source }: Evidence, { query }: Asked): Bound | undefined {
  return query.bounds.find((bound) => !passes(first.version, bound, source.log));
}

function byBound(evidence: Evidence, entry: Entry, bound: Bound): Explanation {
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
  if (subject !== 'tick' && value > Math.ceil(newest / unit)) {
    const nearClock = pages.some((it) => Math.abs(it.time - value * unit) < 60_000);
    const origin = nearClock ? ", and matches the client's own clock" : '';
    const message = `${asked}. That is later than any row it had been given${origin}. ${version.id} was written before that time.`;
    return { request, mistake: nearClock ? 'own-clock-marker' : undefined, message };
  }
  return { request, message: `${asked}, but ${written}, which is before that, and had not been served.` };
}

function byPosition(evidence: Evidence, entry: Asked): Explanation {
  const { first, source, pages, rows } = evidence;
  const { request, query } = entry;
  const { version } = first;
  const before = pageBefore(evidence, entry);
  const ended = before ? `Request ${before.request} ended at ${placeOf(before.last)}. ` : '';
  if (!before && entry.run === 1) {
    const advice = 'If the client keeps a marker from elsewhere, move it into $SYNCPROOF_DIR.';
    return {
      request,
      message: `Request ${request} (${entry.url}) started past ${version.id}, though nothing had been served. ${advice}`,
    };
  }
  if (before && version.seq > before.logLength && query.position.offset === undefined) {
    const landed = `After that, the source wrote a row at ${placeOf(keyOf(version))}`;
    return { request, message: `${ended}${landed}, behind the position from which request ${request} went on.` };
  }
  if (isTickOnly(entry) && before?.last?.tick === version.stamp.tick) {
    const [name] = source.profile.paging.tuple ?? [];
    const asked = entry.url.split(/[?&]/).find((pair) => pair.startsWith(`${name}=`));
    const lost = rows.filter((row) => row.version.stamp.tick === version.stamp.tick).length;
    const again = pages.filter((it, i) => it.request > request && isTickOnly(it) && pages[i - 1]?.endsInTie).length;
    const loss = `the other ${plural(lost, 'row')} of tick ${version.stamp.tick} ${lost === 1 ? 'was' : 'were'} never served`;
    return {
      request,
      mistake: 'tick-without-id',
      message: `${ended}Request ${request} asked for ${asked}, so ${loss}.${repeats(again)}`,
    };
  }
  if (before && query.position.offset !== undefined) {
    const reached = (before.query?.position.offset ?? 0) + before.rows;
    if (query.position.offset > reached) {
      const message = `Request ${before.request} brought the rows up to ${reached}. Request ${request} started at ${query.position.offset}.`;
      return { request, mistake: 'offset-overshoot', message };
    }
    if (entry.logLength > before.logLength) {
      const message = `${ended}Rows were then written, which shifted the pages, and request ${request} started past ${version.id}.`;
      return { request, mistake: 'shifted-pages', message };
    }
  }
  if (before?.fault?.includes('reshuffle-ties')) {
    const message = `Tied rows changed places before request ${before.request}: it got a row a second time, in place of ${version.id}.`;
    return { request: before.request, message };
  }
  return { request, message: `${ended}Request ${request} (${entry.url}) started past ${placeOf(keyOf(version))}.` };
}

/** No request started past the row, so the client stopped before it. */
function byStopping({ pages, source }: Evidence): Explanation {
  const last = pages.at(-1);
  if (!last || last.run !== source.run)
    return { request: null, message: `The client asked for no page in run ${source.run}.` };
  const { request, query, rows } = last;
  if (!last.delivered) {
    const message = `Request ${request} ${failureOf(last)}. The client asked for nothing more, and claimed to be complete.`;
    return { request, mistake: 'took-failure-for-end', message };
  }
  if (!last.hasMore)
    return { request, message: `The last request, number ${request} (${last.url}), did not cover them.` };
  const brought = `Request ${request} brought ${rows} of the ${plural(query?.asked ?? 0, 'row')} asked for`;
  const mistake =
    rows === 0 ? 'stopped-at-empty-page' : rows < (query?.asked ?? 0) ? 'stopped-at-short-page' : 'stopped-early';
  return { request, mistake, message: `${brought}, and said that there were more. The client asked for no more.` };
}

/** Why no request covered a row: the first one that passed over it, or else the last one of all. */
export function explainUnserved(evidence: Evidence): Explanation {
  const { pages, first } = evidence;
  const { version } = first;
  if (version.op === 'purge' && !pages.some((it) => it.query?.feed === 'changes')) {
    return {
      request: null,
      message: `${version.id} was deleted at tick ${version.stamp.tick} with no tombstone, so no page shows it.`,
    };
  }
  const since = pages.filter((it): it is Asked => it.query !== undefined && it.logLength >= version.seq);
  if (version.previous?.stamp === version.stamp && since[0] && startsPast(evidence, since[0])) {
    const message = `${version.id} changed and kept tick ${version.stamp.tick}. Request ${since[0].request} started past it.`;
    return { request: since[0].request, message };
  }
  // An upper bound only puts a row off, so it is to blame only where nothing else is.
  const passedOver = (entry: Asked): boolean => {
    const bound = excludingBound(evidence, entry);
    return bound ? !bound.filter.op.startsWith('l') : startsPast(evidence, entry);
  };
  const last = pages.at(-1);
  const culprit =
    since.find(passedOver) ?? since.findLast((it) => it === last && !it.hasMore && excludingBound(evidence, it));
  if (!culprit) return byStopping(evidence);
  const bound = excludingBound(evidence, culprit);
  if (bound) return byBound(evidence, culprit, bound);
  const failed = pages[pages.indexOf(culprit) - 1];
  if (failed && !failed.delivered && sameAttempt(failed, culprit) && failed.url !== culprit.url) {
    const message = `Request ${failed.request} ${failureOf(failed)}. Request ${culprit.request} (${culprit.url}) went on past its rows.`;
    return { request: culprit.request, mistake: 'skipped-failed-page', message };
  }
  return byPosition(evidence, culprit);
}
