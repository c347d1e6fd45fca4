import { checkSync } from 'syncproof/server';
import { expect, test } from 'vitest';

const [SECOND, HOUR, DAY] = [1000, 3_600_000, 86_400_000];
const data = [{ id: 1, text: 'a note', updated_at: '2026-03-01T00:00:00Z' }];
const apiWith = (end) => ({
  path: '/notes',
  paging: { style: 'none' },
  response: { records: 'items' },
  fields: { modified: 'updated_at' },
  time: { format: 'iso', precision: 's' },
  filters: [
    { param: 'since', field: 'updated_at', op: 'gte' },
    { param: 'until', field: 'updated_at', op: end },
  ],
});

/** Reads 100 days at a time from midnight, and ends each window `shortBy` before the next begins. */
const windowed =
  (shortBy) =>
  async ({ url, rows }) => {
    const today = Math.floor(Date.now() / DAY) * DAY;
    for (let from = today - 950 * DAY; from <= today; from += 100 * DAY) {
      const [since, until] = [from, from + 100 * DAY - shortBy].map((time) => new Date(time).toISOString());
      const { items } = await (await fetch(`${url}/notes?since=${since}&until=${until}`)).json();
      for (const row of items) rows.set(row.id, row);
    }
  };

test.each([
  ['an hour apart', 'lte', HOUR, ['gap-between-windows']],
  ['a second apart, under an exclusive end', 'lt', SECOND, ['gap-between-windows']],
  ['a second apart, under an inclusive end', 'lte', SECOND, []],
  ['that meet', 'lt', 0, []],
])('windows %s', async (_, end, shortBy, mistakes) => {
  const options = { api: apiWith(end), data, rows: 60, scenarios: ['long-history'] };
  const [{ status, findings }] = (await checkSync(windowed(shortBy), options)).scenarios;
  expect([status, findings.map(({ mistake }) => mistake)]).toEqual([mistakes.length > 0 ? 'fail' : 'pass', mistakes]);
});

test('a stream has a long history too, with rows between the windows', async () => {
  const { path, ...api } = apiWith('lte');
  const client = ({ url, streams }) => windowed(HOUR)({ url, rows: streams.notes });
  const options = { api, streams: { notes: { api: { path }, data } }, scenarios: ['long-history'] };
  expect((await checkSync(client, options)).scenarios[0].findings).toMatchObject([{ mistake: 'gap-between-windows' }]);
});
