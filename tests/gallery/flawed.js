import { writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { attempt } from './attempt.js';
import { base, heldRows, outputFile } from './base.js';
import { BY_ID, CORRECT, github, ORDERS, orders, REPORT, report, windows } from './correct.js';

const tuple = CORRECT['explicit-tuple'];
const sinceClient = { ...github, loadMarker: () => ({ page: 1, ...base.loadMarker() }) };
const END = { records: [], has_more: false };
const endOn = (isEnd) => ({ ...base, onError: (error) => (isEnd(error) ? END : undefined) });

/** Stores what `merge` makes of each row and of the one held before. */
const merging = (merge) => ({
  ...base,
  publish(records) {
    const held = heldRows();
    base.publish(records.map((row) => merge(held.get(row.id), row)));
  },
});

const DAY = 86_400_000;
const iso = (ms) => new Date(ms).toISOString();

const markerFirst = (gapMs) => ({
  ...base,
  async commit(page, marker) {
    this.saveMarker(marker);
    // This is real time even in a test's process, as are the kills that must land in it.
    if (gapMs) await setTimeout(gapMs);
    this.publish(page.records);
  },
});

/**
 * Each is a correct client with one mistake. `caught` gives, for the scenarios that are there to catch it, the kind and
 * the cause of the first finding, and the mistake that it must name.
 */
export const FLAWED = {
  'tick-only': {
    does: 'Resumes from the last tick, without its id',
    client: {
      ...tuple,
      markerAfter: ({ records }, old) => (records.length ? { after_tick: String(records.at(-1).tick) } : old),
    },
    caught: { 'tied-ticks': 'missing never-served tick-without-id' },
  },
  'saves-the-tick': {
    does: 'Pages by cursor, but saves only the last tick',
    client: {
      ...base,
      saveMarker: (_, { records }) => records.length && base.saveMarker({ after_tick: String(records.at(-1).tick) }),
    },
    caught: { 'ties-across-runs': 'missing lost-in-transit tick-without-id' },
  },
  'period-marker': {
    does: 'Asks for periods after the last one that it holds',
    client: {
      ...base,
      markerAfter: (page, marker) => ({ ...marker, cursor: page.next }),
      saveMarker(marker, page) {
        if (page.records.length)
          this.period = [this.period ?? '', ...page.records.map((it) => it.period)].sort().at(-1);
        base.saveMarker(page.has_more || !this.period ? marker : { after_period: this.period });
      },
    },
    caught: { 'meter-year': 'missing never-served event-time-filter' },
  },
  'marker-from-a-later-look': {
    does: 'After the last page, saves the `head_tick` of one more call',
    client: {
      ...base,
      async finish() {
        this.saveMarker({ after_tick: String((await this.fetchPage({})).head_tick) });
      },
    },
    caught: { 'writes-during-run': 'stale never-served' },
  },
  'reset-is-the-end': {
    does: 'Leaves its loop on a network error',
    client: endOn((error) => error.code === 'ECONNRESET'),
    caught: {
      'dropped-calls': 'missing lost-in-transit took-failure-for-end',
      'truncated-body': 'missing lost-in-transit took-failure-for-end',
      'stalled-body': 'missing lost-in-transit took-failure-for-end',
    },
  },
  '429-is-the-end': {
    does: 'Leaves its loop on a 429',
    client: endOn((error) => error.status === 429),
    caught: { 'rate-limit': 'missing lost-in-transit took-failure-for-end' },
  },
  '5xx-is-the-end': {
    does: 'Leaves its loop on a server error',
    client: endOn((error) => error.status >= 500),
    caught: { 'server-errors': 'missing lost-in-transit took-failure-for-end' },
  },
  '401-is-the-end': {
    does: 'Leaves its loop on a 401',
    client: endOn((error) => error.status === 401),
    caught: { 'token-expiry': 'missing lost-in-transit took-failure-for-end' },
  },
  'records-or-empty': {
    does: 'Reads a missing records key as an empty list',
    client: { ...base, checked: (page) => base.checked({ records: [], ...page }) },
    caught: { 'bad-200': 'missing lost-in-transit skipped-failed-page' },
  },
  'stops-at-a-short-page': {
    does: 'Takes a page below its limit for the last',
    client: {
      ...base,
      isLast(page) {
        return page.records.length < this.limit;
      },
    },
    caught: {
      'short-page': 'missing never-served stopped-at-short-page',
      'capped-limit': 'missing never-served stopped-at-short-page',
    },
  },
  'stops-at-an-empty-page': {
    does: 'Takes an empty page for the last',
    client: { ...base, isLast: (page) => page.records.length === 0 },
    caught: { 'empty-page': 'missing never-served stopped-at-empty-page' },
  },
  'loses-a-full-last-batch': {
    does: 'Flushes its last batch only if it is not full',
    client: {
      ...base,
      async commit(page, marker) {
        if (page.has_more || page.records.length % this.limit) this.publish(page.records);
        this.saveMarker(marker);
      },
    },
    caught: { 'exact-last-page': 'missing served-not-kept dropped-last-page' },
  },
  'needs-a-last-row': {
    does: 'Reads the last row of a page that has none',
    client: {
      ...tuple,
      markerAfter: ({ records }) => ({ after_tick: String(records.at(-1).tick), after_id: records.at(-1).id }),
    },
    caught: { 'empty-source': 'stuck' },
  },
  'overwrites-its-output': {
    does: 'Opens its output for writing, not appending',
    client: {
      ...base,
      loadMarker() {
        writeFileSync(outputFile(), '');
        return base.loadMarker();
      },
    },
    caught: { 'empty-source': 'missing removed overwrote-output' },
  },
  'insert-or-ignore': {
    does: 'Skips rows whose id it holds',
    client: {
      ...base,
      publish(records) {
        const held = heldRows();
        base.publish(records.filter((it) => it.deleted || !held.has(it.id)));
      },
    },
    caught: { 'updates-between-runs': 'stale served-not-kept ignored-update' },
  },
  'keeps-first-of-a-load': {
    does: 'Loads once at the end, and keeps the first of two rows with one id',
    client: {
      ...base,
      async run() {
        const staged = new Map();
        let marker = this.loadMarker();
        for (let last = false; !last; ) {
          const page = await this.fetchPage(marker);
          for (const record of page.records) if (!staged.has(record.id)) staged.set(record.id, record);
          [marker, last] = [this.markerAfter(page, marker), this.isLast(page)];
        }
        await this.commit({ records: [...staged.values()] }, marker);
      },
    },
    caught: { 'writes-during-run': 'stale served-not-kept kept-earlier-copy' },
  },
  'filters-out-tombstones': {
    does: 'Drops deleted rows in place of applying them',
    client: { ...base, publish: (records) => base.publish(records.filter((it) => !it.deleted)) },
    caught: { 'soft-deletes': 'undeleted served-not-kept ignored-tombstone' },
  },
  'skips-nulls': {
    does: 'Updates only the fields that are not null',
    client: merging((old, row) => ({
      ...old,
      ...Object.fromEntries(Object.entries(row).filter(([, it]) => it !== null)),
    })),
    caught: { 'cleared-values': 'stale served-not-kept ignored-empty-value' },
  },
  'keeps-the-deleted-mark': {
    does: 'Lays each row over the one that it holds, so a deleted mark stays',
    client: merging((old, row) => ({ ...old, ...row })),
    caught: { 'restored-rows': 'missing served-not-kept ignored-restore' },
  },
  'distrusts-an-empty-listing': {
    does: 'A full reload that keeps its rows when the source has none',
    client: {
      ...CORRECT['full-reload'],
      async finish() {
        if (this.listed.length > 0) await CORRECT['full-reload'].finish.call(this);
      },
    },
    caught: { 'emptied-source': 'undeleted never-served missed-hard-delete' },
  },
  '4xx-is-the-end': {
    does: 'Takes a 404, a 403 or a 409 for a listing with nothing more in it',
    client: endOn((error) => [403, 404, 409].includes(error.status)),
    caught: { 'refused-mid-listing': 'missing lost-in-transit took-failure-for-end' },
  },
  'gives-up-on-429s': {
    does: 'Takes the listing for ended once it has been throttled four times in a row',
    client: { ...base, onGiveUp: (error) => (error.status === 429 ? END : base.onGiveUp(error)) },
    caught: { 'lasting-failures': 'missing lost-in-transit took-failure-for-end' },
  },
  'gives-up-on-resets': {
    does: 'Takes the listing for ended once four connections in a row have been reset',
    client: { ...base, onGiveUp: (error) => (error.status ? base.onGiveUp(error) : END) },
    caught: { 'lasting-failures': 'missing lost-in-transit took-failure-for-end' },
  },
  'timeout-is-the-end': {
    does: 'Takes a call that was not answered within two seconds for the end of the listing',
    client: {
      ...endOn((error) => error.isLate),
      call(params) {
        const deadline = attempt().now() + 2000;
        return base.call.call(this, params).catch((error) => {
          throw Object.assign(error, { isLate: attempt().now() > deadline });
        });
      },
    },
    caught: { 'held-answer': 'missing lost-in-transit took-failure-for-end' },
  },
  'raw-cursor': {
    does: 'Puts the cursor in the URL without encoding it',
    client: {
      ...base,
      encode: (params) =>
        Object.entries(params)
          .map((pair) => pair.join('='))
          .join('&'),
    },
    caught: { 'opaque-cursor': 'stuck' },
  },
  'retry-after-as-a-number': {
    does: 'Reads `Retry-After` only as seconds',
    client: { ...base, waitFor: (retryAfter) => Number(retryAfter) * 1000 },
    flags: ['--strict'],
    caught: { 'retry-after-date': 'impolite' },
  },
  'replaces-with-a-part': {
    does: 'A full reload that keeps what it has when retries run out',
    client: { ...CORRECT['full-reload'], onGiveUp: () => END },
    caught: { outage: 'missing removed replaced-with-partial' },
  },
  'marker-then-slow-write': {
    does: 'Saves its marker, works for 100 ms, then stores the rows',
    client: markerFirst(100),
    caught: { 'killed-mid-run': 'missing served-not-kept marker-ahead-of-rows' },
  },
  'marker-then-load': {
    does: 'Fetches everything, saves its marker, and takes half a second to load the rows',
    client: {
      ...base,
      fetched: [],
      async commit(page, marker) {
        this.fetched.push(...page.records);
        if (!page.has_more) await markerFirst(500).commit({ records: this.fetched }, marker);
      },
    },
    caught: { 'killed-mid-run': 'missing served-not-kept marker-ahead-of-rows' },
  },
  'marker-then-write': {
    does: 'Saves its marker and stores the rows at once after it',
    client: markerFirst(0),
    caught: { 'publish-fails': 'missing served-not-kept marker-ahead-of-rows' },
  },
  'swallows-write-errors': {
    does: 'Logs a failed write and goes on',
    client: {
      ...base,
      publish(records) {
        try {
          base.publish(records);
        } catch (error) {
          attempt().log(error.message);
        }
      },
    },
    caught: { 'publish-fails': 'missing served-not-kept ignored-failed-write' },
  },
  'numbers-as-doubles': {
    does: 'Parses every number as a double',
    client: { ...base, parse: JSON.parse },
    caught: { 'hard-values': 'corrupted served-not-kept changed-value' },
  },
  'decodes-each-chunk': {
    does: 'Turns each chunk of a body into text on its own',
    client: { ...base, decode: (chunks) => chunks.join('') },
    caught: { 'hard-values': 'corrupted served-not-kept changed-value' },
  },
  'casts-ids': {
    does: 'Stores ids that look like numbers as numbers',
    client: {
      ...base,
      publish: (records) => base.publish(records.map((it) => ({ ...it, id: Number(it.id) || it.id }))),
    },
    caught: { 'hard-values': 'missing served-not-kept' },
  },
  'stops-at-a-known-row': {
    does: 'Takes a row that it has just seen for the end of the news',
    client: {
      ...base,
      seen: new Set(),
      isLast({ records, has_more }) {
        const known = records.some((it) => this.seen.has(`${it.id} ${it.tick}`));
        for (const it of records) this.seen.add(`${it.id} ${it.tick}`);
        return known || !has_more;
      },
    },
    caught: { 'duplicate-delivery': 'missing never-served stopped-early' },
  },
  'trusts-the-cursor': {
    does: 'Relies on promises that a weak source does not make',
    client: base,
    caught: {
      'late-commit': 'missing never-served no-lookback',
      'same-tick-write': 'missing never-served no-lookback',
      'same-tick-update': 'stale never-served no-lookback',
      'moving-cursor': 'missing lost-in-transit resent-moving-cursor',
      'silent-update': 'stale never-served missed-silent-update',
      'hard-deletes': 'undeleted never-served missed-hard-delete',
      'unstable-ties': 'missing never-served trusted-one-listing',
      'cursor-expiry': 'stuck',
      'repeating-last-page': 'stuck',
      'result-window': 'stuck',
    },
  },
  'trusts-page-numbers': {
    does: 'Lists once by page number while rows are deleted',
    client: github,
    flags: ['--preset', 'github'],
    caught: { 'offset-drift': 'missing never-served shifted-pages' },
  },
  'starts-a-year-back': {
    does: 'Begins its first load a year ago',
    client: { ...orders, loadMarker: () => ({ ...orders.start, since: iso(attempt().now() - 365 * DAY) }) },
    flags: ORDERS,
    caught: { baseline: 'missing never-served late-start-date' },
  },
  'windows-that-do-not-meet': {
    does: 'Lists 90 days at a time, and starts each window a second after the last one ended',
    client: {
      ...orders,
      async run() {
        const today = Math.floor(attempt().now() / DAY) * DAY;
        for (let from = today - 900 * DAY; from <= today; from += 90 * DAY) {
          const window = { ...this.start, since: iso(from + 1000), before: iso(from + 90 * DAY) };
          await orders.run.call({ ...this, loadMarker: () => window });
        }
      },
    },
    flags: ORDERS,
    caught: { baseline: 'missing never-served gap-between-windows' },
  },
  'id-across-windows': {
    does: 'Carries the last id of one window of time into the next',
    client: { ...windows, firstOfWindow: (position) => position },
    flags: BY_ID,
    caught: { 'long-history': 'missing never-served position-across-windows' },
  },
  'never-rereads-a-day': {
    does: 'Asks a daily report for the days from the newest that it has',
    client: { ...report, lookbackDays: 0 },
    flags: REPORT,
    caught: { 'restated-days': 'stale never-served missed-restated-day' },
  },
  'checkpoints-in-id-order': {
    does: 'Moves `since` after each page of a listing that is sorted by id',
    client: {
      ...orders,
      start: { ...orders.start, sort: 'id' },
      async commit(page) {
        await orders.commit.call(this, page);
        await this.finish();
      },
    },
    flags: ORDERS,
    caught: { 'interrupted-first-load': 'missing lost-in-transit marker-from-unsorted-rows' },
  },
  'stops-at-a-thin-page': {
    does: 'Takes a numbered page below its limit for the last',
    client: {
      ...orders,
      isLast(page) {
        return page.records.length < this.limit;
      },
    },
    flags: ORDERS,
    caught: {
      'short-page': 'missing never-served stopped-at-short-page',
      'empty-page': 'missing never-served stopped-at-empty-page',
    },
  },
  'lists-only-open-rows': {
    does: 'Leaves the default `status=open` in force',
    client: { ...orders, start: {} },
    flags: ORDERS,
    caught: { 'left-default-filter': 'stale never-served default-filter' },
  },
  'trusts-every-time': {
    does: 'Moves `since` to the newest time of any row',
    client: { ...orders, timesOf: (rows) => rows.map((it) => it.updated_at.trim()) },
    flags: ORDERS,
    caught: { 'future-time': 'missing never-served future-marker', 'absent-time': 'stuck' },
  },
  'always-filters': {
    does: 'Sends a start date long ago even on its first load',
    client: { ...orders, start: { ...orders.start, since: '2000-01-01T00:00:00Z' } },
    flags: ORDERS,
    caught: { 'absent-time': 'missing never-served missed-undated-row' },
  },
  'drops-the-zone': {
    does: 'Sends `since` in UTC, without the Z',
    client: { ...orders, spell: (time) => time.replace('Z', '') },
    flags: ORDERS,
    caught: { 'local-time': 'missing never-served time-without-zone' },
  },
  'ignores-the-total': {
    does: 'Does not compare the rows that it got with the total',
    client: orders,
    flags: ORDERS,
    caught: { 'silent-window': 'missing never-served took-cap-for-end' },
  },
  'takes-a-partial-page': {
    does: 'Stores a page whose body says that it timed out, and goes on',
    client: { ...orders, checked: (page) => orders.checked({ ...page, timed_out: false }) },
    flags: ORDERS,
    caught: { 'partial-data': 'missing lost-in-transit skipped-failed-page' },
  },
  'trusts-status-200': {
    does: 'Reads `"ok": false` as a last page with no members',
    client: {
      ...CORRECT['full-reload'],
      path: '/api/users.list',
      checked: ({ members = [], response_metadata: { next_cursor: next } = {} }) => ({
        records: members,
        next,
        has_more: !!next,
      }),
    },
    flags: ['--preset', 'slack'],
    caught: { 'error-as-200': 'missing lost-in-transit took-failure-for-end' },
  },
  'own-clock-marker': {
    does: 'Saves the time at which its run ended as `since`',
    client: {
      ...sinceClient,
      async finish() {
        this.publish(this.listed);
        this.saveMarker({ since: new Date(attempt().now()).toISOString() });
      },
    },
    flags: ['--preset', 'github'],
    caught: { 'insert-at-the-end': 'missing never-served own-clock-marker' },
  },
  'newest-first-marker': {
    does: 'After its first load, moves `since` with each page of a newest-first listing',
    client: {
      ...sinceClient,
      async commit({ records }, { since }) {
        this.publish(records);
        this.newest = [this.newest ?? '', ...records.map((it) => it.updated_at)].sort().at(-1);
        if (since) await this.finish();
      },
      async finish() {
        if (this.newest) this.saveMarker({ since: this.newest });
      },
    },
    flags: ['--preset', 'github'],
    caught: { outage: 'missing never-served marker-from-unsorted-rows' },
  },
  'newest-time-seen': {
    does: 'Saves the newest `updated_at` of a listing that is sorted by creation',
    client: {
      ...sinceClient,
      async finish() {
        this.publish(this.listed);
        this.saveMarker({
          ...base.loadMarker(),
          since: this.listed
            .map((it) => it.updated_at)
            .sort()
            .at(-1),
        });
      },
    },
    flags: ['--preset', 'github'],
    caught: { 'writes-during-run': 'stale never-served marker-from-unsorted-rows' },
  },
};
