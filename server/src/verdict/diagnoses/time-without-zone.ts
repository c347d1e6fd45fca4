import { parseTime } from '#shared';
import { askedFor, momentOf, nameOf } from '../phrases.js';
import type { Diagnosis } from './diagnosis.js';

export const timeWithoutZone: Diagnosis = {
  name: 'time-without-zone',
  summary: 'Sent a UTC time with no zone, and the source read it in its own.',
  cure: 'Send the zone with each time. Where the format has none, send the time in the zone of the API.',
  match({ bookmark, first, source }) {
    if (!bookmark) return undefined;
    const { filter, text, value, unit } = bookmark.bound;
    const asUtc = parseTime(text, filter.format ?? source.profile.time.format);
    const readAs = value * unit;
    if (asUtc === undefined || readAs - asUtc < unit || first.version.stamp.time < asUtc) return undefined;
    const row = `${nameOf(first.version)} has ${momentOf(source, first.version, filter.field)}.`;
    const message = `${askedFor(bookmark)}. That names no zone, so the source read it as ${new Date(readAs).toISOString()}. ${row}`;
    return { request: bookmark.entry.request, message };
  },
};
