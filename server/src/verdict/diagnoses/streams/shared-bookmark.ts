import { againstBound, isLower } from '../../../model/bound.js';
import type { Entry } from '../../../model/journal.js';
import { SORT_KEYS } from '../../../model/listing.js';
import type { Version } from '../../../model/log.js';
import { seqsOf } from '../../../model/spans.js';
import type { Evidence } from '../../evidence.js';
import { askedFor, nameOf } from '../../phrases.js';
import type { Diagnosis } from '../diagnosis.js';
import { listingName } from './family.js';

/** Tells whether a row is one that the bound or the position which left the rows out could have been taken from. */
function markTest({ filteredOut, startedPast, source }: Evidence): ((row: Version) => boolean) | undefined {
  const { bound } = filteredOut ?? {};
  if (bound && isLower(bound.filter) && bound.subject !== 'field')
    return (row) => againstBound(row, bound, source.log) === 0;
  const { position, order } = startedPast?.entry.query ?? {};
  const after = position?.after;
  if (!after || !order) return undefined;
  return (row) => SORT_KEYS[order.by](row) === after.key && (after.id === undefined || row.id === after.id);
}

const isSameListing = (a: Entry, b: Entry): boolean => a.stream === b.stream && a.partition === b.partition;

/** The earlier requests, for any listing, that delivered such a row. */
function giversOf({ source, passedBy }: Evidence, isMark: (row: Version) => boolean): Entry[] {
  // A client cannot have taken a time from a row that shows none.
  const dated = source.all.filter(
    ({ log, profile: { fields } }) => log === source.log || (fields.modified ?? fields.created ?? fields.tick),
  );
  return dated.flatMap(({ entries, log }) =>
    entries.filter(
      (it) =>
        it.delivered &&
        it.request < (passedBy?.request ?? 0) &&
        [...seqsOf(it.versions)].some((seq) => isMark(log.versions[seq - 1] as Version)),
    ),
  );
}

/** The bookmark is exactly the time or the position of a row of another listing. */
function takenFromRow(evidence: Evidence, passedBy: Entry): string | undefined {
  const isMark = markTest(evidence);
  const givers = isMark ? giversOf(evidence, isMark) : [];
  const giver = givers.findLast((it) => it.stream === passedBy.stream) ?? givers.at(-1);
  if (!giver || givers.some((it) => isSameListing(it, passedBy))) return undefined;
  return `which came with request ${giver.request} (${giver.url}) and from no row of ${listingName(evidence)}`;
}

/** A bookmark that was taken from the clock, or set back by a lookback, is no row's time, and shows by where it is sent. */
function movedByOthers(evidence: Evidence): string | undefined {
  const { bookmark, source, pages } = evidence;
  if (!bookmark?.pastAllRows) return undefined;
  const { entry, bound } = bookmark;
  const valueIn = ({ query }: Entry): number =>
    query?.bounds.find((it) => isLower(it.filter) && it.subject === bound.subject)?.value ?? Number.NEGATIVE_INFINITY;
  const calls = source.journal.entries.filter((it) => it.query);
  const start = calls.find((it) => it.stream === entry.stream);
  // A bound that the stream has had from the first is a start date.
  if (!start || valueIn(start) >= bound.value) return undefined;
  if (pages[0] === entry)
    return `although it was the first for ${listingName(evidence)}, and request ${start.request} (${start.url}) had begun earlier`;
  const twin = calls.find((it) => !isSameListing(it, entry) && valueIn(it) === bound.value);
  const isWithinRows = giversOf(evidence, (row) => againstBound(row, bound, source.log) >= 0).length > 0;
  if (!twin || !isWithinRows) return undefined;
  return `as did request ${twin.request} (${twin.url}), although no row of ${listingName(evidence)} had been as new`;
}

export const sharedBookmark: Diagnosis = {
  name: 'shared-bookmark',
  summary: 'Used one bookmark for several partitions or streams.',
  cure: 'Keep a bookmark for each stream and each partition.',
  match(evidence) {
    const { passedBy, filteredOut } = evidence;
    if (!passedBy) return undefined;
    const sign = takenFromRow(evidence, passedBy) ?? movedByOthers(evidence);
    if (!sign) return undefined;
    const asked = filteredOut
      ? askedFor(filteredOut)
      : `Request ${passedBy.request} (${passedBy.url}) went on from a position`;
    return {
      request: passedBy.request,
      message: `${asked}, ${sign}. That left out ${nameOf(evidence.first.version)}.`,
    };
  },
};
