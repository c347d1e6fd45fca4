import { describe, expect, test } from 'vitest';
import { inferProfile } from '../cli/src/describe/init/infer.js';
import { askApi, repliesOf } from '../cli/src/init/ask.js';

const HOUR = 3_600_000;
const START = Date.parse('2026-03-01T00:00:00Z');
const iso = (ms) => new Date(ms).toISOString();
/** Every seventh row was edited long after it was created, the first three at one time, and every fifth is closed. */
const ROWS = Array.from({ length: 60 }, (_, n) => ({
  id: n + 1,
  state: n % 5 === 0 ? 'closed' : 'open',
  created_at: iso(START + n * HOUR + 250),
  updated_at: iso(START + (n % 7 === 0 ? 100 + Math.max(n, 14) : n) * HOUR + 250),
}));

/** An API that pages by offset. `lets` is its filter `since`, and `refuse` may answer in its place. */
function apiOf({ lets = (row, since) => Date.parse(row.updated_at) >= Date.parse(since), refuse, order } = {}) {
  const calls = [];
  const transport = async (request) => {
    calls.push(request);
    const query = Object.fromEntries(new URL(request.url).searchParams);
    const reply = (status, body, headers = {}) => ({ status, headers, body: Buffer.from(JSON.stringify(body)) });
    const refusal = refuse?.(query, calls.length);
    if (refusal) return reply(...refusal);
    const [offset, limit] = [Number(query.offset ?? 0), Math.min(40, query.limit ?? 10)];
    const found = ROWS.filter(
      (row) => (query.state === 'all' || row.state === 'open') && (!query.since || lets(row, query.since)),
    );
    const sorted = query.sort ? found.toSorted((a, b) => a.updated_at.localeCompare(b.updated_at)) : found.toReversed();
    return reply(200, {
      items: (order?.(sorted, calls.length) ?? sorted).slice(offset, offset + limit),
      total: found.length,
    });
  };
  return { transport, calls };
}

/** Runs a client over the API once, asks, and drafts. */
async function draft(api, { search = 'since=2020-01-01T00:00:00Z&sort=updated&state=all', ...asking } = {}) {
  const exchanges = [];
  for (let offset = 0, total = 1; offset < total; offset += 20) {
    const url = `https://api.example.com/notes?${search}&limit=20&offset=${offset}`;
    const request = { method: 'GET', url, headers: { authorization: 'Bearer t' }, body: Buffer.alloc(0) };
    exchanges.push({ request, response: await api.transport(request) });
    ({ total } = JSON.parse(exchanges.at(-1).response.body));
  }
  const { asked, stopped } = await askApi(exchanges, { transport: api.transport, budget: 100, ...asking });
  const questions = api.calls.slice(exchanges.length);
  return { ...inferProfile(exchanges, 'The run', { replies: repliesOf(asked) }), stopped, questions };
}

test('a few reads with the credential of the client leave nothing unknown', async () => {
  const { api, asks, questions, evidence } = await draft(apiOf());
  expect(asks).toEqual([]);
  expect(api).toMatchObject({
    limit: { param: 'limit', default: 10, max: 40 },
    order: { by: 'created', direction: 'desc', param: 'sort', choices: { updated: 'modified' }, chosen: 'asc' },
    filters: [
      { param: 'since', field: 'updated_at', op: 'gte' },
      { param: 'state', field: 'state', op: 'eq', default: 'open', any: 'all' },
    ],
  });
  expect(evidence.limit).toBe('asked for 1,001 rows and got 40');
  expect(questions.length).toBeLessThan(15);
  expect(new Set(questions.map(({ method, headers }) => `${method} ${headers.authorization}`))).toEqual(
    new Set(['GET Bearer t']),
  );
});

describe('asking finds', () => {
  const cut = (time, unit) => Math.floor(Date.parse(time) / unit);
  test.each([
    ['an exclusive bound', (row, since) => cut(row.updated_at, 1) > cut(since, 1), { field: 'updated_at', op: 'gt' }],
    [
      'a filter on creation',
      (row, since) => cut(row.created_at, 1) >= cut(since, 1),
      { field: 'created_at', op: 'gte' },
    ],
    ['whole seconds', (row, since) => cut(row.updated_at, 1000) > cut(since, 1000), { op: 'gt', precision: 's' }],
    [
      'whole days',
      (row, since) => cut(row.updated_at, 24 * HOUR) >= cut(since, 24 * HOUR),
      { op: 'gte', precision: 'day' },
    ],
  ])('%s', async (_, lets, filter) => {
    expect((await draft(apiOf({ lets }))).api.filters[0]).toMatchObject(filter);
  });

  test('the zone of a time that names none', async () => {
    const lets = (row, since) => Date.parse(row.updated_at) >= Date.parse(`${since}-05:00`);
    const { api } = await draft(apiOf({ lets }), { search: 'since=2020-01-01T00:00:00' });
    expect(api.filters[0]).toMatchObject({ op: 'gte', zone: 'UTC-5' });
  });

  test('a filter that does nothing, and rows that are hidden from the client', async () => {
    const { api, notes } = await draft(apiOf({ lets: () => true }), { search: 'since=2020-01-01T00:00:00Z' });
    expect(api).toMatchObject({ send: { since: expect.any(String) }, filters: [{ param: 'state', default: 'open' }] });
    expect(notes.join()).toContain('hides some rows unless state=all');
  });

  test('a largest page and a deepest page that are refused', async () => {
    const refuse = ({ limit, offset }) =>
      (limit > 35 && [400, 'limit must be 35 or less']) || (offset > 2000 && [400, 'too deep']);
    expect((await draft(apiOf({ refuse }))).api.limit).toMatchObject({ max: 35, window: 2000 });
  });

  test('an order that shifts between equal calls', async () => {
    const order = (rows, call) => (call > 3 ? [rows[1], rows[0], ...rows.slice(2)].filter(Boolean) : rows);
    expect((await draft(apiOf({ order }))).notes.join()).toContain(
      'two equal calls to /notes gave their rows in different orders',
    );
  });
});

test('asking keeps to its budget, and what is left stays unknown', async () => {
  const { questions, stopped, asks } = await draft(apiOf(), { budget: 1 });
  expect([questions.length, stopped]).toEqual([1, expect.stringContaining('--max-calls')]);
  expect(asks.join()).toContain('Does since let through a row');
});

test('asking waits as long as it is told, and stops at a long wait or a quota that is nearly spent', async () => {
  const waits = [];
  const clock = { now: () => 0, sleep: async (ms) => void waits.push(ms) };
  const at = (number, reply) => apiOf({ refuse: (_, call) => call === number && reply });
  expect((await draft(at(5, [429, {}, { 'retry-after': '7' }]), { clock })).asks).toEqual([]);
  expect(waits).toEqual([7000]);
  for (const reply of [
    [429, {}, { 'retry-after': '3600' }],
    [200, {}, { 'x-ratelimit-remaining': '2' }],
  ]) {
    const { questions, stopped } = await draft(at(5, reply), { clock });
    expect([questions.length, stopped]).toEqual([2, expect.stringContaining('rate limit')]);
  }
});

test('a credential that works only once is tried once', async () => {
  const { questions, stopped } = await draft(apiOf({ refuse: (_, call) => call > 3 && [401, {}] }));
  expect([questions.length, stopped]).toEqual([1, expect.stringContaining('got 401')]);
});

describe('a client that pages by id', () => {
  /** It sends `first`, and then the last id plus `step`. */
  function draftOf(param, lets, { first, step }) {
    const exchanges = [];
    for (let bound = first, items = ROWS; items.length >= 25; bound = items.at(-1).id + step) {
      items = ROWS.filter(({ id }) => lets(id, bound)).slice(0, 25);
      const url = `https://api.example.com/notes?limit=25&${param}=${bound}`;
      const response = { status: 200, headers: {}, body: Buffer.from(JSON.stringify(items)) };
      exchanges.push({ request: { method: 'GET', url, headers: {}, body: Buffer.alloc(0) }, response });
    }
    const { api, streams } = inferProfile(exchanges, 'The run', {});
    expect([streams, api.differs]).toEqual([undefined, undefined]);
    return api;
  }

  test.each([
    ['id_gte', 1],
    ['min_id', 1],
    ['id_gte', 0],
  ])('with %s, at the last id plus %i, gets a filter on the id', (param, step) => {
    const { filters } = draftOf(param, (id, bound) => id >= bound, { first: 1, step });
    expect(filters).toEqual([{ param, field: 'id', op: 'gte' }]);
  });

  test.each(['since_id', 'after_id', 'id__gt'])('with %s, starting at 0, reads one listing', (param) => {
    const { paging } = draftOf(param, (id, bound) => id > bound, { first: 0, step: 0 });
    expect(paging).toMatchObject({ style: 'last-id', param });
  });
});
