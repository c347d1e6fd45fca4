import {
  clip,
  DAY,
  getPath,
  InputError,
  isDeepStrictEqual,
  isTombstone,
  type Json,
  type Profile,
  type Row,
  stringifyJson,
} from '#shared';
import { timeIn } from './first-load.js';
import type { Version } from './log.js';
import type { StreamLog } from './streams/stream-log.js';

const valueIn = (row: Row, field: string | undefined): Json | undefined =>
  field === undefined ? undefined : getPath(row, field);

/** A served row that was given another id and a few other values, as in `{ ...row, id: 'new' }`. */
function isModelledOn(served: Row, row: Row, stamps: (string | undefined)[]): boolean {
  const fields = Object.keys(served).filter((field) => !stamps.includes(field));
  const kept = fields.filter((field) => isDeepStrictEqual(served[field], row[field]));
  return fields.every((field) => field in row) && kept.length > fields.length / 2;
}

/** A row that was read from the source and is put back still has its old stamps, which ask for nothing. */
function hasCopiedStamps(row: Row, old: Version | undefined, log: StreamLog, profile: Profile): boolean {
  const { id, tick, modified, created } = profile.fields;
  const time = timeIn(row, modified, profile);
  const fits = (version: Version): boolean =>
    (tick === undefined || valueIn(row, tick) === version.stamp.tick) &&
    (modified === undefined || time === timeIn(log.rowOf(version), modified, profile));
  if (tick !== undefined) return valueIn(row, tick) !== undefined && log.versions.some(fits);
  for (let version = old; version && modified !== undefined; version = version.previous) if (fits(version)) return true;
  if (old || time === undefined) return false;
  const isNear = ({ stamp }: Version): boolean => Math.abs(stamp.time - time) < DAY;
  return log.versions.some(
    (version) => isNear(version) && fits(version) && isModelledOn(log.rowOf(version), row, [id, modified, created]),
  );
}

/** The times that a row of a `put` asks for. A null `modified` asks for none. It refuses what cannot be honoured. */
export function timesAskedFor(
  row: Row,
  old: Version | undefined,
  log: StreamLog,
  profile: Profile,
): { modified?: number | null; created?: number } {
  const { fields, time } = profile;
  const refuse = (field: string | undefined, problem: string): never => {
    const [id, value] = [fields.id, field].map((it) => clip(stringifyJson(valueIn(row, it) ?? null)));
    throw new InputError('bad-row', `The put of ${id} sets "${field}" to ${value}, but ${problem}.`);
  };
  const read = (field: string | undefined): number | undefined =>
    valueIn(row, field) === undefined
      ? undefined
      : (timeIn(row, field, profile) ?? refuse(field, `that is no ${time.format} time`));

  const created = read(fields.created);
  if (old && created !== undefined && created !== timeIn(log.rowOf(old), fields.created, profile)) {
    refuse(fields.created, "a row's time of creation cannot change. Leave it out");
  }
  if (hasCopiedStamps(row, old, log, profile)) return { created };
  if (valueIn(row, fields.tick) !== undefined) {
    refuse(fields.tick, 'the source hands out the ticks. Leave it out, or use "late" for an earlier one');
  }
  return { created, modified: valueIn(row, fields.modified) === null ? null : read(fields.modified) };
}

/** The fields that the source stamps, in which it serves something else than a user's row has. */
export function restampedFields(own: Row, served: Row, { fields }: Profile): string[] {
  return [fields.tick, fields.created, fields.modified].filter(
    (field): field is string => valueIn(own, field) !== undefined && valueIn(own, field) !== valueIn(served, field),
  );
}

/** Reports each field in which the samples that were inserted after `from` are not served as the user gave them. */
export function noteChangedSamples(log: StreamLog, from: number, profile: Profile, whyRedated: string): void {
  const samples = log.dataset.ownSamples ?? [];
  for (let index = from; index < log.length; index++) {
    const version = log.versions[index] as Version;
    const sample = samples[version.n];
    if (!sample || version.previous || version.content?.origin === 'put') continue;
    if (isTombstone(sample, profile)) log.notes.add('Samples that are marked as deleted were served as live rows.');
    for (const field of restampedFields(sample, log.rowOf(version), profile)) {
      const why = field === profile.fields.tick ? 'the source hands out the ticks' : whyRedated;
      log.notes.add(`Some samples did not keep their ${field}: ${why}.`);
    }
  }
}
