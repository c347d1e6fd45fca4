import { askedFor, momentOf, nameOf } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

const CLOCK_SLACK_MS = 30_000;
const SIMULATED = ' The rows carry simulated time here: use $SYNCPROOF_NOW, or set "clock: wall" in the profile.';

export const ownClockMarker: Diagnosis = {
  name: 'own-clock-marker',
  summary: 'Took its bookmark from its own clock after the listing, and so passed over rows written meanwhile.',
  cure: 'Use a time before the listing began, or in a listing sorted by modified time, the last row.',
  match({ bookmark, first, source, pages }) {
    if (!bookmark?.pastAllRows) return undefined;
    const { entry, bound, newest } = bookmark;
    const sent = bound.value * bound.unit;
    // One step past the newest row may be arithmetic on that row's time, and no clock at all.
    if ([bound.unit, 1000].includes(sent - newest)) return undefined;
    if (!pages.some((it) => Math.abs(it.time - sent) < CLOCK_SLACK_MS)) return undefined;
    const row = `${nameOf(first.version)} has ${momentOf(source, first.version, bound.filter.field)}.`;
    const message = `${askedFor(bookmark)}. That is later than any row it had been given, and matches the client's own clock. ${row}`;
    return { request: entry.request, message: message + (source.profile.clock === 'wall' ? '' : SIMULATED) };
  },
};
