import { changedValue } from './changed-value.js';
import { defaultFilter } from './default-filter.js';
import { outrankedByCursor, sharedKey } from './destination.js';
import type { Diagnosis } from './diagnosis.js';
import { droppedLastPage } from './dropped-last-page.js';
import { eventTimeFilter } from './event-time-filter.js';
import { exclusiveTimeFilter } from './exclusive-time-filter.js';
import { filterOnAbsentField } from './filter-on-absent-field.js';
import { futureMarker } from './future-marker.js';
import { gapBetweenWindows } from './gap-between-windows.js';
import { ignoredEmptyValue } from './ignored-empty-value.js';
import { ignoredFailedWrite } from './ignored-failed-write.js';
import { ignoredRestore } from './ignored-restore.js';
import { ignoredTombstone } from './ignored-tombstone.js';
import { ignoredUpdate } from './ignored-update.js';
import { keptEarlierCopy } from './kept-earlier-copy.js';
import { lateStartDate } from './late-start-date.js';
import { markerAheadOfRows } from './marker-ahead-of-rows.js';
import { markerFromElsewhere } from './marker-from-elsewhere.js';
import { markerFromUnsortedRows } from './marker-from-unsorted-rows.js';
import { missedHardDelete } from './missed-hard-delete.js';
import { missedSilentUpdate } from './missed-silent-update.js';
import { missedUndatedRow } from './missed-undated-row.js';
import { noLookback } from './no-lookback.js';
import { noOutput } from './no-output.js';
import { noRequest } from './no-request.js';
import { offsetOvershoot } from './offset-overshoot.js';
import { overwroteOutput } from './overwrote-output.js';
import { ownClockMarker } from './own-clock-marker.js';
import { positionAcrossWindows } from './position-across-windows.js';
import { replacedWithPartial } from './replaced-with-partial.js';
import { resentMovingCursor } from './resent-moving-cursor.js';
import { missedRestatedDay } from './restated-day.js';
import { samePageAgain } from './same-page-again.js';
import { shiftedPages } from './shifted-pages.js';
import { skippedFailedPage } from './skipped-failed-page.js';
import { stoppedAtEmptyPage, stoppedAtShortPage, stoppedEarly } from './stopped-early.js';
import { bookmarkAheadOfChildren } from './streams/bookmark-ahead-of-children.js';
import { childrenOfNewParentsOnly } from './streams/children-of-new-parents-only.js';
import { cutNestedList } from './streams/cut-nested-list.js';
import { firstPageOfChildren } from './streams/first-page-of-children.js';
import { gaveUpOnParents } from './streams/gave-up-on-parents.js';
import { lostWithParent } from './streams/lost-with-parent.js';
import { partialKey } from './streams/partial-key.js';
import { sharedBookmark } from './streams/shared-bookmark.js';
import { skippedFailedListing } from './streams/skipped-failed-listing.js';
import { skippedListing } from './streams/skipped-listing.js';
import { stoppedAtDeletedParent } from './streams/stopped-at-deleted-parent.js';
import { trustedParentTime } from './streams/trusted-parent-time.js';
import { tickWithoutId } from './tick-without-id.js';
import { timeWithoutZone } from './time-without-zone.js';
import { tookCapForEnd } from './took-cap-for-end.js';
import { tookFailureForEnd } from './took-failure-for-end.js';
import { trustedOneListing } from './trusted-one-listing.js';
import { unnamedTombstone } from './unnamed-tombstone.js';

/** The first that matches wins, so a narrower diagnosis stands before a wider one. */
export const DIAGNOSES: Diagnosis[] = [
  noOutput,
  sharedKey,
  outrankedByCursor,
  stoppedAtDeletedParent,
  lostWithParent,
  cutNestedList,
  firstPageOfChildren,
  skippedFailedListing,
  gaveUpOnParents,
  bookmarkAheadOfChildren,
  childrenOfNewParentsOnly,
  trustedParentTime,
  sharedBookmark,
  skippedListing,
  noRequest,
  replacedWithPartial,
  overwroteOutput,
  changedValue,
  markerAheadOfRows,
  ignoredFailedWrite,
  partialKey,
  ignoredRestore,
  droppedLastPage,
  ignoredEmptyValue,
  keptEarlierCopy,
  ignoredUpdate,
  unnamedTombstone,
  ignoredTombstone,
  missedHardDelete,
  tookFailureForEnd,
  resentMovingCursor,
  tookCapForEnd,
  samePageAgain,
  positionAcrossWindows,
  missedRestatedDay,
  stoppedAtEmptyPage,
  stoppedAtShortPage,
  stoppedEarly,
  filterOnAbsentField,
  missedSilentUpdate,
  defaultFilter,
  eventTimeFilter,
  missedUndatedRow,
  futureMarker,
  timeWithoutZone,
  gapBetweenWindows,
  lateStartDate,
  ownClockMarker,
  exclusiveTimeFilter,
  skippedFailedPage,
  markerFromElsewhere,
  noLookback,
  markerFromUnsortedRows,
  tickWithoutId,
  offsetOvershoot,
  shiftedPages,
  trustedOneListing,
];
