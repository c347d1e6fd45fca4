// Testing a sync function against syncproof's sources. Try it: npx vitest run examples/vitest.test.ts
import { checkSync, type SyncContext } from 'syncproof/server';
import { test, testWith } from 'syncproof/vitest';
import { expect } from 'vitest';

type Job = Pick<SyncContext, 'url' | 'rows' | 'state'>;
const newJob = (url: string): Job => ({ url, rows: new Map(), state: {} });

async function getPage(url: string) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The source answered ${response.status}`);
  return response.json();
}

/** The code under test. */
async function syncReadings({ url, rows, state }: Job) {
  for (let more = true; more; ) {
    const query = new URLSearchParams(state.cursor ? { cursor: String(state.cursor) } : {});
    const page = await getPage(`${url}/readings?${query}`);
    for (const row of page.records) {
      if (row.deleted) rows.delete(row.id);
      else rows.set(row.id, row);
    }
    state.cursor = page.next;
    more = page.has_more;
  }
}

/** The same with a common mistake: it resumes from the last tick alone. */
async function syncByTick({ url, rows, state }: Job) {
  for (let more = true; more; ) {
    const page = await getPage(`${url}/readings?after_tick=${state.tick ?? -1}`);
    for (const row of page.records) {
      rows.set(row.id, row);
      state.tick = row.tick;
    }
    more = page.has_more;
  }
}

test('a second run picks up what was written since the first', async ({ source }) => {
  const job = newJob(source.url);
  await syncReadings(job);
  expect(job.rows).toBeInSyncWith(source);

  await source.write({ put: [{ id: 'A001:2026-01', index: 1 }] }, { remove: ['A002:2026-01'] }, { insert: 10 });
  expect(job.rows).not.toBeInSyncWith(source);

  await syncReadings(job);
  expect(job.rows).toBeInSyncWith(source);
  expect(job.rows.size).toBe(2409);
});

test('a failed page is loud, and the next attempt resumes there', async ({ source }) => {
  const job = newJob(source.url);
  source.addFault({ fault: 'error', status: 503, at: '50%' });
  await expect(syncReadings(job)).rejects.toThrow('503');

  source.attempt();
  await syncReadings(job);
  expect(job.rows).toBeInSyncWith(source);
  expect(source.journal()).toHaveLength(25);
});

test('a spent quota comes back when the clock moves', async ({ source }) => {
  const job = newJob(source.url);
  source.addFault({ fault: 'rate-limit', calls: 20, seconds: 3600 });
  await expect(syncReadings(job)).rejects.toThrow('429');

  source.moveClock(3_600_000);
  await syncReadings(job);
  expect(job.rows).toBeInSyncWith(source);
});

test('a failing matcher says which rows were lost, and why', async ({ source }) => {
  const job = newJob(source.url);
  await syncByTick(job);
  expect(() => expect(job.rows).toBeInSyncWith(source)).toThrow(
    /1,200 .*rows missing.*Request 2 asked for after_tick=1, so the other 100 rows of tick 1 were never served/s,
  );
});

const stripeTest = testWith({ preset: 'stripe', data: [{ id: 'cus_1', name: 'Example Bakery' }] });

stripeTest('a source can have another shape, and your rows', async ({ source }) => {
  const page = await getPage(`${source.url}/v1/customers`);
  expect(page).toMatchObject({ data: [{ id: 'cus_1', name: 'Example Bakery' }], has_more: false });
});

test('checkSync takes the function through the core scenarios', async () => {
  const { scenarios } = await checkSync(syncReadings);
  const failed = scenarios.filter(({ status }) => status === 'fail');
  // response.json() rounds integers above 2^53.
  expect(failed).toMatchObject([{ name: 'hard-values', findings: [{ kind: 'corrupted' }] }]);
});

test('toPassCheck tells the two functions apart', async () => {
  const scenarios = ['tied-ticks', 'dropped-calls', 'updates-between-runs'];
  expect(await checkSync(syncReadings, { scenarios })).toPassCheck();
  expect(await checkSync(syncByTick, { scenarios })).not.toPassCheck();
});
