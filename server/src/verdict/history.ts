import type { Profile } from '#shared';
import type { FaultSpec } from '../faults/index.js';
import type { Batch } from '../model/batch.js';
import type { Entry, Journal } from '../model/journal.js';
import type { StreamLog } from '../model/streams/stream-log.js';
import type { Scenario } from '../scenarios/schema.js';

/** All that the verdict knows of one stream: what was written, what was asked for and served, and where things stand. */
export interface History {
  readonly name: string;
  readonly profile: Profile;
  readonly scenario: Scenario;
  readonly log: StreamLog;
  /** The requests for this stream. Those for none, such as side calls, go with the first. */
  readonly entries: Entry[];
  readonly batches: readonly Batch[];
  readonly run: number;
  readonly attempt: number;
  /** The log's length when this attempt began. Rows written after that are excused. */
  readonly attemptStart: number;
  readonly parent: History | undefined;
  /** Every stream of the source, this one included. */
  readonly all: readonly History[];
  /** The requests for all of them. */
  readonly journal: Readonly<Omit<Journal, 'add'>>;
  /** Set for a parent whose deletes no correct client is sure to learn of. */
  readonly excusesDeletes: boolean;
  /** A test drives the source, and may not say when the client starts again. */
  readonly isByHand: boolean;
  readonly trapSprung: boolean;
  readonly faults: { readonly fired: boolean; readonly unfired: ReadonlySet<FaultSpec> };
}
