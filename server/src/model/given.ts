import {
  clip,
  formatTime,
  getPath,
  type Id,
  InputError,
  isId,
  isTombstone,
  ofStream,
  type Profile,
  parseTime,
  type Row,
  type StreamSpec,
  stringifyJson,
} from '#shared';
import type { Partition } from './streams/partitions.js';
import type { StreamLog } from './streams/stream-log.js';
import { timeAdvice } from './time-advice.js';
import { FIRST_TIME, type Timeline } from './timeline.js';

export function idOf(row: Row, profile: Profile, place: string): Id {
  const id = getPath(row, profile.fields.id);
  if (isId(id)) return id;
  throw new InputError('bad-row', `${place} has no id: its "${profile.fields.id}" must be text or a number.`);
}

/** Each row must have a place of its own. Where ids repeat from listing to listing, `listingOf` tells those apart. */
export function checkIds(rows: Row[], spec: StreamSpec, listingOf?: (row: Row) => string | undefined): void {
  const seen = new Set<string>();
  for (const [index, row] of rows.entries()) {
    const place = ofStream(`Row ${index + 1}`, spec);
    const id = String(idOf(row, spec.profile, place));
    const key = `${listingOf?.(row)}\0${id}`;
    if (seen.has(key)) throw new InputError('bad-row', `${place} repeats the ${spec.profile.fields.id} "${clip(id)}".`);
    seen.add(key);
  }
}

function timeOf(row: Row, field: string | undefined, profile: Profile, all: Row[]): number | undefined {
  const value = field === undefined ? undefined : getPath(row, field);
  const time = parseTime(value, profile.time.format, profile.time.zone);
  const filtered = profile.where !== undefined || profile.filters.some((filter) => filter.field === field);
  if (time !== undefined || value == null || !filtered) return time;
  const found = `"${field}" of row ${getPath(row, profile.fields.id)} is ${clip(stringifyJson(value))}`;
  const column = all.flatMap((it) => getPath(it, field ?? '') ?? []);
  const advice = timeAdvice(column, formatTime(FIRST_TIME, profile.time.format, profile.time.precision));
  throw new InputError('bad-row', `${found}, which is no ${profile.time.format} time. ${advice}`);
}

/** Loads a user's rows exactly as they are. They sort by their own ticks or times where they have them. */
export function loadGiven(rows: Row[], log: StreamLog, timeline: Timeline, deal: () => Partition): void {
  const { spec, partitions } = log;
  const { profile } = spec;
  checkIds(rows, spec, spec.idFields.length > 1 ? (row) => partitions.statedBy(row)?.name : undefined);
  const { tick, modified, created } = profile.fields;
  const dated = rows.map((row) => {
    const born = timeOf(row, created, profile, rows);
    const time = timeOf(row, modified, profile, rows) ?? born ?? FIRST_TIME;
    return { row, time, born: born ?? time, tick: tick === undefined ? undefined : getPath(row, tick) };
  });
  const ownTicks = dated.every((it) => Number.isSafeInteger(it.tick) && Number(it.tick) >= 0);
  dated.sort((a, b) => (ownTicks ? Number(a.tick) - Number(b.tick) : a.time - b.time));

  let stamp = { tick: 0, time: Number.NEGATIVE_INFINITY };
  let newest = stamp.time;
  for (const it of dated) {
    stamp = { tick: ownTicks ? Number(it.tick) : stamp.tick + (it.time > stamp.time ? 1 : 0), time: it.time };
    newest = Math.max(newest, it.time, it.born);
    const op = isTombstone(it.row, profile) ? 'delete' : 'insert';
    const id = getPath(it.row, profile.fields.id) as Id;
    log.append(
      log.reserve(partitions.statedBy(it.row) ?? deal()),
      id,
      op,
      stamp,
      0,
      { row: it.row, origin: 'given' },
      { tick: stamp.tick, time: it.born },
    );
  }
  if (dated.length > 0) timeline.resume({ tick: stamp.tick, time: newest });
}
