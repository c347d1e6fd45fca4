import type { FaultInput } from '../faults/index.js';
import type { WriteInput } from '../model/writes.js';
import type { ScenarioInput } from './schema.js';

/** A year of rows, 200 to a tick. */
export const YEAR: WriteInput[] = [{ insert: 2400, ticks: 12 }];
/** The same rows, each pair with a time of its own where the API shows times and no ticks. */
export const LONG_HISTORY: WriteInput[] = [{ insert: 2400, ticks: 12, spread: true }];
export const HALF_YEAR: WriteInput[] = [{ insert: 1200, ticks: 6 }];

export const SOME_ROWS: WriteInput[] = [{ insert: 400, ticks: 4 }];

export const oneRun = (...faults: FaultInput[]): ScenarioInput['runs'] => [{ writes: YEAR, faults }];

export const fillingDisk = (room: number): ScenarioInput['runs'] => [
  { writes: HALF_YEAR },
  { writes: [{ insert: 1200, ticks: 2 }], faults: [{ fault: 'fill-disk', at: '50%', room }] },
];

/** So generous that only the throttle refuses calls, which it does by position. It gives each answer its headers. */
const SHARED_QUOTA: FaultInput = { fault: 'rate-limit', calls: 100_000, seconds: 1 };

const month = (more: Partial<WriteInput> = {}): WriteInput => ({ insert: 200, ...more });
const MISWRITTEN = { miswrite: { from: 100, count: 12 } };

const RETRY = 'Ask for the same page again, or exit non-zero. Never go on past a page that failed.';
const SAFE_MARKER =
  'In a listing sorted by modified time, resume from the last row or cursor. In any other, from a time before it began.';
const FOLLOW_END = "Go on until the API's own end signal, whatever the size of a page.";

/** The source keeps all its promises in these, so no correct client fails one. */
export const CORE: ScenarioInput[] = [
  {
    name: 'baseline',
    summary: 'One run over all the rows, with no faults.',
    cure: 'Read every page and store every row.',
    runs: [{ writes: LONG_HISTORY }],
  },
  {
    name: 'tied-ticks',
    summary: 'Pages end inside groups of rows that share a tick.',
    cure: 'Resume from the `next` cursor, or from tick and id together.',
    source: { pageCap: 150, ties: true },
    trap: 'split-tie',
    runs: oneRun(),
  },
  {
    name: 'dropped-calls',
    summary: 'Connections are reset, before the answer and partway through it.',
    cure: RETRY,
    runs: oneRun(
      { fault: 'drop', at: '20%' },
      { fault: 'drop', at: '50%', when: 'mid-body' },
      { fault: 'drop', at: '90%', times: 2 },
    ),
  },
  {
    name: 'rate-limit',
    summary: 'The quota runs out twice, and calls get 429 with `Retry-After: 1`, or what the profile has for it.',
    cure: 'Wait as long as `Retry-After` says, then ask for the same page again.',
    runs: oneRun(
      SHARED_QUOTA,
      { fault: 'throttle', request: 3 },
      { fault: 'throttle', at: '90%', error: 'spentQuota' },
    ),
  },
  {
    name: 'server-errors',
    summary: 'A 500, two HTML 502s in a row, and a 503.',
    cure: RETRY,
    runs: oneRun(
      { fault: 'error', at: '20%' },
      { fault: 'error', at: '50%', status: 502, html: true, times: 2 },
      { fault: 'error', at: '90%', status: 503 },
    ),
  },
  {
    name: 'meter-year',
    summary: 'Twelve runs. Some rows of run 7 arrive before run 8, and some old rows are corrected before run 10.',
    cure: 'Track when the source wrote a row, not the period that the row is about.',
    runs: [
      ...Array.from({ length: 6 }, () => [month(MISWRITTEN)]),
      [month({ ...MISWRITTEN, withhold: { count: 40 } })],
      [{ release: 'withheld' } as const, month(MISWRITTEN)],
      [month(MISWRITTEN)],
      [{ correct: 'miswritten' } as const, month()],
      [month()],
      [month()],
    ].map((writes) => ({ writes })),
  },
  {
    name: 'ties-across-runs',
    summary: 'All rows share one tick, and an attempt fails among them.',
    cure: 'Save the whole position: the cursor, or tick and id together.',
    source: { ties: true },
    trap: 'several-pages',
    runs: [{ writes: [{ insert: 2400 }], faults: [{ fault: 'outage', at: '50%' }] }, { writes: [{ insert: 200 }] }],
  },
  {
    name: 'interrupted-first-load',
    summary: 'The first load, in which some old rows have changed lately, fails twice partway and is started again.',
    cure: 'Save a position in mid-listing only where the rows come in its order. Otherwise save it once the listing is complete.',
    trap: 'several-pages',
    runs: [
      {
        writes: [...LONG_HISTORY, { update: 120 }],
        faults: [
          { fault: 'outage', at: '40%' },
          { fault: 'outage', at: '80%' },
        ],
      },
    ],
  },
  {
    name: 'long-history',
    summary:
      'The rows span months, and some of the oldest have changed lately, so their times do not follow their ids.',
    cure: 'Start each window of time from its first page, and let each begin where the one before ended.',
    runs: [{ writes: [{ insert: 2400, ticks: 120, spread: true, including: [] }, { update: 240 }] }],
  },
  {
    name: 'short-page',
    summary: 'A page in the middle is half full, with more to come.',
    cure: FOLLOW_END,
    runs: oneRun({ fault: 'short-page', at: '50%' }),
  },
  {
    name: 'empty-page',
    summary: 'A page in the middle is empty, with more to come.',
    cure: FOLLOW_END,
    runs: oneRun({ fault: 'empty-page', at: '50%' }),
  },
  {
    name: 'capped-limit',
    summary: 'Every page has fewer rows than were asked for.',
    cure: `${FOLLOW_END} Move on by the rows received, not the rows asked for.`,
    source: { pageCap: 'below-asked' },
    trap: 'capped-page',
    runs: oneRun(),
  },
  {
    name: 'exact-last-page',
    summary: 'The rows end exactly on a page boundary: the new ones in run 2, all of them in run 3.',
    cure: 'Store the last page like any other, and expect that a full page can be the last.',
    trap: 'full-last-page',
    runs: [{ writes: YEAR }, { writes: [{ insert: 'page' }] }, { writes: [{ insert: 'fill' }] }],
  },
  {
    name: 'empty-source',
    summary: 'No rows at first, then some, then nothing new, then a few more.',
    cure: 'Treat an empty answer as "nothing new": keep the rows and the bookmark that you have.',
    runs: [{}, { writes: [{ insert: 400, ticks: 2 }] }, {}, { writes: [{ insert: 20 }] }],
  },
  {
    name: 'updates-between-runs',
    summary: 'Rows that the client holds change before runs 2 and 3.',
    cure: 'Ask for rows by when they were last written, and overwrite the ones that you hold.',
    runs: [{ writes: HALF_YEAR }, { writes: [{ update: 240 }, { insert: 200 }] }, { writes: [{ update: 240 }] }],
  },
  {
    name: 'cleared-values',
    summary: 'Fields of rows that the client holds become null or empty.',
    cure: 'Overwrite every field of a row, also with a null or an empty value.',
    runs: [{ writes: SOME_ROWS }, { writes: [{ update: 60, clear: true }] }],
  },
  {
    name: 'writes-during-run',
    summary: 'Served rows change in mid-listing, then unserved ones, then served ones as the last page is sent.',
    cure: SAFE_MARKER,
    runs: oneRun(
      { fault: 'write', at: '30%', writes: [{ update: 20, among: 'served' }] },
      { fault: 'write', at: '60%', writes: [{ update: 20, among: 'unserved' }, { insert: 20 }] },
      { fault: 'write', at: 'end', writes: [{ update: 20, among: 'served' }, { insert: 20 }] },
    ),
  },
  {
    name: 'insert-at-the-end',
    summary: 'Rows are added after the last page is made, while the client is still running.',
    cure: SAFE_MARKER,
    runs: oneRun({ fault: 'write', at: 'end', writes: [{ insert: 20 }] }),
  },
  {
    name: 'soft-deletes',
    summary: 'Rows that the client holds come back as tombstones.',
    cure: 'Remove a row, or mark it deleted, when its tombstone arrives.',
    runs: [{ writes: HALF_YEAR }, { writes: [{ delete: 120 }, { insert: 200 }] }],
  },
  {
    name: 'restored-rows',
    summary: 'Every row is deleted before run 2, and some come back before run 3.',
    cure: 'Apply every tombstone, even the last. When a live row arrives, take off any deleted mark that its id has.',
    runs: [{ writes: SOME_ROWS }, { writes: [{ delete: 'all' }] }, { writes: [{ restore: 120 }] }],
  },
  {
    name: 'opaque-cursor',
    summary: 'Cursors hold `+`, `/` and `=`.',
    cure: 'URL-encode the cursor, and never look inside it.',
    source: { awkwardCursors: true },
    trap: 'cursor-sent-back',
    runs: [{ writes: HALF_YEAR }, { writes: [{ insert: 200 }] }],
  },
  {
    name: 'truncated-body',
    summary: 'Two bodies stop halfway: one with a Content-Length, one chunked.',
    cure: RETRY,
    runs: oneRun({ fault: 'truncate', at: '50%' }, { fault: 'truncate', at: '90%', chunked: true }),
  },
  {
    name: 'stalled-body',
    summary: 'A body stalls halfway for a second, then the connection is reset.',
    cure: RETRY,
    runs: oneRun({ fault: 'stall', at: '50%' }),
  },
  {
    name: 'bad-200',
    summary: 'Three answers are 200 but no page: one lacks its records key, one is HTML, one is empty.',
    cure: 'Treat an answer that lacks its records or its next cursor as an error, never as "nothing new".',
    runs: oneRun(
      { fault: 'bad-200', at: '20%', body: 'no-records' },
      { fault: 'bad-200', at: '50%', body: 'html' },
      { fault: 'bad-200', at: '90%', body: 'empty' },
    ),
  },
  {
    name: 'retry-after-date',
    summary: 'A 429 gives `Retry-After` as an HTTP date.',
    cure: 'Read both forms of `Retry-After`, then ask for the same page again.',
    runs: oneRun(SHARED_QUOTA, { fault: 'throttle', at: '50%', retryAfter: 'date' }),
  },
  {
    name: 'outage',
    summary: 'In run 2 the source fails from the third request to the end of the attempt.',
    cure: 'When retries run out, exit non-zero. Replace what you hold only after a complete listing.',
    runs: [
      { writes: [{ insert: 2200, ticks: 11 }] },
      { writes: [{ insert: 2200, ticks: 3 }], faults: [{ fault: 'outage', request: 3 }] },
    ],
  },
  {
    name: 'lasting-failures',
    summary: 'Calls get 429 until the attempt ends. In the next attempt, connections are reset until it ends.',
    cure: 'When retries run out, exit non-zero, whatever the failure was.',
    runs: oneRun(
      SHARED_QUOTA,
      { fault: 'throttle', at: '30%', lasts: true },
      { fault: 'drop', at: '70%', lasts: true },
    ),
  },
  {
    name: 'held-answer',
    summary: "One call gets no answer, until the client's own deadline has passed.",
    cure: 'A timeout is a failure: ask for the same page again, or exit non-zero.',
    runs: oneRun({ fault: 'hold', at: '50%' }),
  },
  {
    name: 'refused-mid-listing',
    summary: 'In mid-listing one call gets a 404, one a 403 and one a 409.',
    cure: 'After the first page, treat every error status as an error: ask again, or exit non-zero.',
    runs: oneRun(
      { fault: 'error', at: '30%', status: 404 },
      { fault: 'error', at: '60%', status: 403 },
      { fault: 'error', at: '90%', status: 409 },
    ),
  },
  {
    name: 'killed-mid-run',
    summary: 'SIGKILL up to ten times: with a request in flight, just after an answer, and after the last page.',
    cure: 'Store a page before its bookmark, and replace the bookmark in one step.',
    runs: oneRun(
      { fault: 'kill', at: '15%', afterMs: 40 },
      { fault: 'kill', at: '30%', afterMs: 5 },
      { fault: 'kill', at: '45%' },
      { fault: 'kill', at: '55%', afterMs: 10 },
      { fault: 'kill', at: '65%', afterMs: 2 },
      { fault: 'kill', at: '75%', afterMs: 20 },
      { fault: 'kill', at: '90%' },
      // For a client that stores everything at the end. Each attempt gets a little further before it dies.
      { fault: 'kill', at: 'end', afterMs: 10 },
      { fault: 'kill', at: 'end', afterMs: 50 },
      { fault: 'kill', at: 'end', afterMs: 250 },
    ),
  },
  {
    name: 'publish-fails',
    summary: 'Partway through an attempt the output file can no longer be written.',
    cure: 'Save the bookmark only after its rows are stored, and exit non-zero when they cannot be.',
    runs: oneRun({ fault: 'block-output', at: '50%' }),
  },
  {
    name: 'disk-full',
    summary: 'Partway through run 2 the output file or SQLite database still opens, but takes no more bytes.',
    cure: 'Save the bookmark only once its rows are written and flushed, and exit non-zero when they cannot be.',
    // A small page fits in a file's buffer, so its write cannot fail until the file is closed.
    source: { fullPages: true },
    runs: fillingDisk(0),
  },
  {
    name: 'hard-values',
    summary: 'Integers above 2^53, ids with leading zeros, nulls, U+2028, and characters split across chunks.',
    cure: 'Keep ids as text and integers exact, and decode a body only when it is whole.',
    runs: [
      {
        writes: [
          { insert: 600, ticks: 3 },
          { insert: 24, hardValues: true },
        ],
        faults: [{ fault: 'split-characters', times: 20 }],
      },
    ],
  },
];
