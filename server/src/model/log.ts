import type { Id, Row } from '#shared';
import type { Stamp } from './timeline.js';

/** One write of one row. `delete` leaves a tombstone in the listing; `purge` leaves nothing. */
export interface Version {
  /** Its place in the log, from 1. */
  readonly seq: number;
  /** The row's number, the same in all its versions. */
  readonly n: number;
  readonly id: Id;
  readonly op: 'insert' | 'update' | 'delete' | 'purge';
  readonly stamp: Stamp;
  readonly born: Stamp;
  readonly revision: number;
  /** Set where the content is not the dataset's row `n`. */
  readonly content: Content | undefined;
  readonly previous: Version | undefined;
  next: Version | undefined;
}

export interface Content {
  row: Row;
  /** A `given` row is served exactly as it came, with no stamps. An `edit` is a change made for one field's sake. */
  origin: 'given' | 'put' | 'hard-value' | 'edit';
}

export function isLive(version: Version | undefined): version is Version {
  return version?.op === 'insert' || version?.op === 'update';
}
