import type { ClientRows } from '#shared';
import { againstBound, type Bound, isLower } from '../model/bound.js';
import type { Entry } from '../model/journal.js';
import type { Version } from '../model/log.js';
import { seqsOf } from '../model/spans.js';
import type { Deliveries } from './deliveries.js';
import { findGap, type Gap } from './gap.js';
import type { History } from './history.js';
import type { WrongRow } from './inspect.js';
import { sameAttempt } from './phrases.js';
import type { Cause } from './report.js';

/** Rows that went wrong in the same way, and the history around them. */
export interface Loss {
  source: History;
  /** The requests for pages, in order. */
  pages: Entry[];
  deliveries: Deliveries;
  cause: Cause;
  rows: WrongRow[];
  /** 1 for each row number that the client holds. */
  held: Uint8Array;
  output: ClientRows;
}

/** A lower bound on one of the source's clocks, which a client sends to go on from where it was. */
interface Bookmark {
  entry: Entry;
  bound: Bound;
  /** The pages that the client had been given before it sent the bound. */
  given: Entry[];
  /** The newest time on those pages. */
  newest: number;
  /** Whether the bound lies past that time, so that it cannot have come from a row. */
  pastAllRows: boolean;
  /** A lost row that lies before the bound, and not exactly on it. */
  older: Version | undefined;
}

/** What the journal shows about the first row of a loss. Each optional member is set only where it happened. */
export interface Evidence extends Loss, Gap {
  first: WrongRow;
  /** The request that delivered the row, which the client then did not keep. */
  deliveredBy?: Entry;
  /** The request that failed with the row on its page, and the client's next one. */
  failed?: { entry: Entry; next: Entry | undefined; restarted: boolean };
  /** The bookmark that left the rows out. */
  bookmark?: Bookmark;
}

/** Whether a bound tests what a row is about, such as its period, and not when the source last wrote it. */
export function testsEventTime({ subject }: Bound, version: Version): boolean {
  return subject === 'field' || (subject === 'created' && version.previous !== undefined);
}

/** Each version that the client had been given before a request, with its page. */
export function rowsGiven({ pages, source }: Evidence, { request }: Entry): { version: Version; page: Entry }[] {
  return pages
    .filter((page) => page.delivered && page.request < request)
    .flatMap((page) =>
      Array.from(seqsOf(page.versions), (seq) => ({ version: source.log.versions[seq - 1] as Version, page })),
    );
}

/** The newest time that the client had been given when the first lost version was written. */
export function newestTimeBefore(evidence: Evidence): number {
  const { passedBy, first } = evidence;
  const given = passedBy ? rowsGiven(evidence, passedBy) : [];
  return given.reduce(
    (max, { version, page }) => Math.max(max, page.logLength < first.version.seq ? version.stamp.time : -1),
    -1,
  );
}

function bookmarkOf(evidence: Evidence): Bookmark | undefined {
  const { filteredOut, first, rows, pages } = evidence;
  const { log } = evidence.source;
  if (!filteredOut) return undefined;
  const { entry, bound } = filteredOut;
  if (bound.byDefault || !isLower(bound.filter) || testsEventTime(bound, first.version)) return undefined;
  const given = pages.filter((it) => it.delivered && it.request < entry.request);
  const moment = bound.subject === 'created' ? 'born' : 'stamp';
  const newest = rowsGiven(evidence, entry).reduce((max, { version }) => Math.max(max, version[moment].time), 0);
  const pastAllRows = bound.subject !== 'tick' && bound.value > Math.floor(newest / bound.unit);
  const older = rows.find(({ version }) => againstBound(version, bound, log) < 0)?.version;
  return { entry, bound, given, newest, pastAllRows, older };
}

function fateOf(loss: Loss): Evidence {
  const { source, pages, deliveries, cause, rows } = loss;
  const first = rows[0] as WrongRow;
  const known = { ...loss, first };
  if (cause === 'removed') {
    const sentAgain = deliveries.sentIn(first.version)?.run === source.run;
    return sentAgain ? known : { ...known, ...findGap(first.version, pages, source) };
  }
  if (cause === 'served-not-kept') return { ...known, deliveredBy: deliveries.notKeptFrom(first) };
  if (cause === 'never-served') return { ...known, ...findGap(first.version, pages, source) };
  const entry = deliveries.failedIn(first.version) as Entry;
  const next = pages.find((it) => it.request > entry.request);
  const restarted = next !== undefined && !sameAttempt(entry, next);
  // A failure that ended the attempt is no mistake, so the question is why the next attempt did not ask again.
  return { ...known, failed: { entry, next, restarted }, ...(restarted && findGap(first.version, pages, source)) };
}

export function gatherEvidence(loss: Loss): Evidence {
  const fate = fateOf(loss);
  return { ...fate, bookmark: bookmarkOf(fate) };
}
