import { memoryStore, sync } from 'syncproof/client';
import { checkSync, startServer } from 'syncproof/server';
import { expect, onTestFinished, test } from 'vitest';
import { resolveApi, settled, unknownsIn } from '#shared';

const day = (n) => `2026-03-0${n}T00:00:00Z`;
const data = [1, 2, 3, 4].map((id) => ({ id, text: `note ${id}`, created_at: day(id), updated_at: day(9 - id) }));
const API = {
  path: '/notes',
  paging: { style: 'none' },
  fields: { modified: 'updated_at', created: 'created_at' },
  filters: [{ param: 'since', field: 'updated_at', op: 'gte' }],
};

async function serve(changes) {
  const server = await startServer({ api: { ...API, ...changes }, data });
  onTestFinished(() => server.close());
  const get = (path, init) => fetch(server.url + path, init);
  const ids = async (path) => (await (await get(path)).json()).map(({ id }) => id);
  return { url: server.url, get, ids };
}

test('a listing with no pages comes whole, takes no size, and can be synced', async () => {
  const server = await startServer({ api: API, data, rows: 1500 });
  onTestFinished(() => server.close());
  const store = memoryStore();
  await sync({ api: API, url: server.url, store });
  expect(store.rows()).toHaveLength(1500);
  expect((await fetch(`${server.url}/notes?limit=5`)).status).toBe(400);
});

test('what an API with no pages or no edits cannot do is not applicable', async () => {
  const api = { ...API, appendOnly: true };
  const scenarios = ['empty-source', 'exact-last-page', 'updates-between-runs'];
  const reload = async ({ url, rows }) => {
    for (const row of await (await fetch(`${url}/notes`)).json()) rows.set(row.id, row);
  };
  const report = await checkSync(reload, { api, data, scenarios, rows: 40 });
  expect(report.scenarios.map(({ status }) => status)).toEqual(['pass', 'not-applicable', 'not-applicable']);
});

test('a template finds each time in a condition, and refuses another condition', async () => {
  const filters = [
    { param: 'q', template: 'at >= "{value}" AND at < "{*}"', field: 'updated_at', op: 'gte', any: 'all' },
    { param: 'q', template: 'at >= "{*}" AND at < "{value}"', field: 'updated_at', op: 'lt', zone: 'UTC+2' },
  ];
  const { get, ids } = await serve({ filters });
  expect(await ids(`/notes?q=at >= "${day(6)}" AND at < "2026-03-08 01:00"`)).toEqual([3, 2]);
  expect(await ids('/notes?q=all')).toHaveLength(4);
  expect((await get(`/notes?q=at > "${day(6)}"`)).status).toBe(400);
});

test('an order that is chosen has a direction of its own', async () => {
  const order = { by: 'created', direction: 'desc', param: 'sort', choices: { born: 'created' }, chosen: 'asc' };
  const { ids } = await serve({ order });
  expect([await ids('/notes'), await ids('/notes?sort=born')]).toEqual([
    [4, 3, 2, 1],
    [1, 2, 3, 4],
  ]);
});

test('a page past the end can be an error, and a link can outlast the rows', async () => {
  const numbered = await serve({ paging: { style: 'page', pastEnd: 404 }, limit: { default: 2 } });
  const statuses = await Promise.all([2, 3].map(async (page) => (await numbered.get(`/notes?page=${page}`)).status));
  expect(statuses).toEqual([200, 404]);
  const feed = await serve({ paging: { style: 'link', end: 'empty-page', lastNext: 'kept' } });
  expect((await feed.get('/notes?since=2030-01-01')).headers.get('link')).toMatch(/rel="next"/);
});

test('each row is served by its id, and the listing shows only some fields', async () => {
  const { get } = await serve({ details: { path: '/notes/{id}', record: 'note', listed: ['id'] } });
  expect((await (await get('/notes')).json())[0]).toEqual({ id: 4 });
  expect(await (await get('/notes/2')).json()).toEqual({ note: data[1] });
  expect((await get('/notes/7')).status).toBe(404);
});

test('a fixed answer can have headers, text, no body, or a query of its own', async () => {
  const { get, ids } = await serve({
    sideCalls: [
      { method: 'POST', path: '/login', status: 204, headers: { 'set-cookie': 'sid=1' } },
      { path: '/schema', headers: { 'content-type': 'text/xml' }, body: '<a/>' },
      { path: '/notes', required: ['count'], body: 4 },
    ],
  });
  const login = await get('/login', { method: 'POST' });
  expect([login.status, login.headers.get('set-cookie')]).toEqual([204, 'sid=1']);
  expect(await (await get('/schema')).text()).toBe('<a/>');
  expect([await (await get('/notes?count=1')).json(), await ids('/notes')]).toEqual([4, [4, 3, 2, 1]]);
});

test('an unknown takes its first value, and those with one question change together', () => {
  const ask = 'In which order?';
  const order = { by: { unknown: ['created', 'modified'], ask }, direction: { unknown: ['desc', null], ask } };
  expect(resolveApi({ api: { ...API, order } }).profile.order).toMatchObject({ by: 'created', direction: 'desc' });
  expect(settled(order, new Map([[ask, 1]]))).toEqual({ by: 'modified' });
  expect(unknownsIn({ order }).map(({ path }) => path.join('.'))).toEqual(['order.by', 'order.direction']);
  expect(() => resolveApi({ api: { ...API, appendOnly: { unknown: [true], ask } } })).toThrow(/two values or more/);
});

test('a choice can be descending in itself', async () => {
  const order = { param: 'sort', choices: { old: 'created', new: 'created' }, chosen: 'asc', descending: ['new'] };
  const { ids } = await serve({ order });
  expect([await ids('/notes?sort=old'), await ids('/notes?sort=new')]).toEqual([
    [1, 2, 3, 4],
    [4, 3, 2, 1],
  ]);
});

test('reversed ties are paged whole, and fail a client that goes on from the id that it had reached', async () => {
  const api = {
    ...API,
    paging: { style: 'cursor' },
    response: { records: 'rows', next: 'next' },
    order: { by: 'modified' },
  };
  const reader =
    (skipsSeen) =>
    async ({ url, rows, state }) => {
      for (let cursor = ''; cursor !== null; ) {
        const page = await (await fetch(`${url}/notes?limit=7${cursor && `&cursor=${cursor}`}`)).json();
        for (const row of page.rows) {
          if (skipsSeen && row.updated_at === state.time && row.id <= state.id) continue;
          rows.set(row.id, row);
          Object.assign(state, { time: row.updated_at, id: row.id });
        }
        cursor = page.next;
      }
    };
  const statusOf = async (client, ties) => {
    const options = { api: { ...api, order: { ...api.order, ties } }, data, rows: 120, scenarios: ['tied-ticks'] };
    return (await checkSync(client, options)).scenarios[0].status;
  };
  const unknown = { unknown: ['by-id', 'reversed'], ask: 'How are ties broken?' };
  expect(await statusOf(reader(false), unknown)).toBe('pass');
  expect(await statusOf(reader(true), 'by-id')).toBe('pass');
  expect(await statusOf(reader(true), 'reversed')).toBe('fail');
  expect(await statusOf(reader(true), unknown)).toBe('inconclusive');
});
