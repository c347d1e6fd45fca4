import type { Id } from '#shared';
import { type CAUSE_MEANINGS, KIND_MEANINGS } from './meanings.js';

export type Status = 'pass' | 'fail' | 'inconclusive' | 'expected-fail' | 'not-triggered' | 'not-applicable';
export type RowKind = 'missing' | 'stale' | 'corrupted' | 'undeleted';
export type Kind = keyof typeof KIND_MEANINGS;
export type Cause = keyof typeof CAUSE_MEANINGS;

export const KINDS = Object.keys(KIND_MEANINGS) as Kind[];

export interface Finding {
  kind: Kind;
  severity: 'error' | 'warning';
  cause: Cause | null;
  /** The name of the client's likely mistake. It is set only where the journal shows one. */
  mistake: string | null;
  /** Where the source has `streams`: the rows' stream, and their partition or their parent where they have just one. */
  stream?: string;
  partition?: string;
  run: number;
  /** The request that the message is about, as the journal numbers it. */
  request: number | null;
  count: number;
  ids: Id[];
  message: string;
  fix: string | null;
  /** The source's fields that it is about, where they never arrive. */
  fields?: string[];
  /** The reason that `knownFailures` gives for it. */
  accepted?: string;
  /** How many of the rows were right again, and after which run. It is absent where no later run was judged. */
  recovered?: { run: number; count: number };
  /** Where a trial found it: that trial's id, the command that repeats it, and the request that got its fault. */
  trial?: string;
  repeat?: string;
  method?: string;
  url?: string;
  /** That request in short: with its GraphQL query and its page, and the part of a long URL that tells it apart. */
  label?: string;
  endpoint?: string;
}

/** A way in which the client may lose rows, and which syncproof could not see. */
export interface Doubt {
  /** What was not seen, in whole sentences. */
  reason: string;
  /** What the user can do to have it seen. */
  settle: string;
  stream?: string;
  /** In a sweep: the endpoint of the trial. */
  endpoint?: string;
  /** The reason that `knownFailures` gives for it. */
  accepted?: string;
}

/** One fault on one request. */
export interface TrialReport {
  /** The value of `--trial` that repeats it. */
  id: string;
  /** The `number` of the request that got the fault. */
  request: number;
  endpoint: string;
  /** `skipped` is a trial that the time budget had no room for. One that is `left-out` was tried on a like endpoint. */
  outcome: 'pass' | 'fail' | 'inconclusive' | 'skipped' | 'left-out';
  /** Why it is inconclusive, or left out. */
  reason?: string;
  attempts: number;
  /** The command that runs it alone. */
  repeat?: string;
}

/** A scenario of a check, or all trials of one fault in a sweep. */
export interface CaseReport {
  name: string;
  status: Status;
  /** Why it is `inconclusive`, `not-triggered`, `not-applicable` or `expected-fail`, or could not be judged. */
  reason?: string;
  runs: number;
  /** How often the client was started again within a run. It is absent where it never was. */
  restarts?: number;
  requests: number;
  /** Rows on the pages that arrived whole, where syncproof knows the rows in a page. */
  transported?: number;
  findings: Finding[];
  /** It is absent where there is none. A case with a doubt is never a pass. */
  doubts?: Doubt[];
  /** Fields of the source's rows that no output row has. */
  notCompared: string[];
  /** The streams that the client never asked for and has no output for. */
  notSynced?: string[];
  notes: string[];
  /** The command that repeats this scenario. */
  repeat?: string;
  trials?: TrialReport[];
}

export interface ScenarioReport extends CaseReport {
  transported: number;
}

/** What a client does with no fault, which its trials are compared with. */
export interface FaultFreeReport {
  rows: number;
  /** In order, and redacted. Of the second run, only those that had a trial. */
  requests: {
    number: number;
    run?: number;
    label?: string;
    method: string;
    url: string;
    endpoint: string;
    status: number;
  }[];
  /** The streams in which an id stands on rows that differ, of which only the last is compared. */
  repeatedIds: string[];
  /** The method and the path of each write that got a made-up answer with no fault. */
  held?: string[];
  /** Hosts that the client called in vain. */
  refused: string[];
  /** What else was not tried. */
  notes?: string[];
}

/** What every reporter reads. */
export interface Results {
  seed?: number;
  /** Set where these are the results of one shard. */
  shard?: { index: number; count: number };
  scenarios: CaseReport[];
  sweep?: FaultFreeReport;
}

/** The JSON report. */
export interface Report {
  version: 1;
  seed: number;
  scenarios: ScenarioReport[];
}

export interface Rules {
  /** Warnings fail the scenario too. */
  strict?: boolean;
  /** A field of the source that no output row has fails the scenario. */
  allFields?: boolean;
  /** With `warn`, a row that outlives its delete is only a warning. */
  deletes?: 'fail' | 'warn';
  /** The fields, or with no field the whole streams, that the user has accepted as never arriving. */
  leftOut?: { stream?: string; field?: string }[];
}

export function finding(parts: Pick<Finding, 'kind' | 'run' | 'message'> & Partial<Finding>): Finding {
  const { kind, run, message, ids = [] } = parts;
  const severity = kind === 'duplicated' || kind === 'impolite' ? 'warning' : 'error';
  const { cause = null, mistake = null, request = null, count = ids.length, fix = null } = parts;
  return { kind, severity, cause, mistake, run, request, count, ids, message, fix };
}
