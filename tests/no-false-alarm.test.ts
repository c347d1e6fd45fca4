import { expect, test } from 'vitest';
import { defaultScenarios } from '#harness/check/select.js';
import { resolveStreams } from '#shared';
import { named } from './gallery/check.js';
import { CORRECT, ORDERS, orders } from './gallery/correct.js';
import { checkClient } from './gallery/in-process.js';

// A sample of no-false-alarm.slow.test.ts: each scenario meets two of the correct clients.
const NAMES = Object.keys(CORRECT);
const CORE = defaultScenarios(resolveStreams({})).filter((name) => !['opaque-cursor', 'disk-full'].includes(name));

test.concurrent.each(NAMES)('the correct client %s passes its share of the core scenarios', async (name) => {
  const share = CORE.filter((_, index) => index % 3 === NAMES.indexOf(name) % 3);
  const reports = await checkClient(name, ['--rows', '240', ...named(share)], 25);
  expect(reports.map((it) => [it.name, it.status])).toEqual(share.map((it) => [it, 'pass']));
});

/** Goes on from the last row for as long as the total says that a listing was cut short. */
const narrowing = {
  ...orders,
  isLast(page) {
    this.total = Number(page.total);
    return !page.has_more;
  },
  async run() {
    do {
      this.listed = [];
      await orders.run.call(this);
    } while (this.listed.length < this.total);
  },
};

test.concurrent.each([
  ['full-reload', [], ['same-tick-update', 'emptied-source', 'absent-time']],
  ['change-feed', [], ['same-tick-update', 'emptied-source', 'result-window']],
  ['no-retries-from-the-top', [], ['moving-cursor']],
  [orders, ORDERS, ['same-tick-update', 'left-default-filter', 'future-time', 'absent-time', 'local-time']],
  [orders, ORDERS, ['short-page', 'empty-page', 'partial-data']],
  [narrowing, ORDERS, ['silent-window']],
])('a weak source is survived by the strategies that it names (%#)', async (client, flags, scenarios) => {
  const reports = await checkClient(client, [...flags, ...named(scenarios)]);
  expect(reports.filter(({ status }) => status !== 'pass')).toEqual([]);
});

test('the same seed gives the same report, and another seed changes other rows', async () => {
  const scenarios = named(['updates-between-runs', 'writes-during-run', 'dropped-calls', 'rate-limit']);
  const run = (seed) => checkClient('insert-or-ignore', [...scenarios, '--seed', seed]);
  const [first, again, other] = await Promise.all([run('5'), run('5'), run('6')]);
  expect(again).toEqual(first);
  expect(other[0].findings[0].ids).not.toEqual(first[0].findings[0].ids);
});
