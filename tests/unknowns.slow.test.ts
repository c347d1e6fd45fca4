import { checkSync } from 'syncproof/server';
import { expect, test } from 'vitest';

const data = [{ id: 1, text: 'a note', updated_at: '2026-03-01T00:00:00Z' }];
const ask = 'Is since inclusive?';
const API = {
  path: '/notes',
  paging: { style: 'cursor' },
  limit: { default: 20 },
  response: { records: 'items', next: 'next' },
  fields: { modified: 'updated_at' },
  filters: [{ param: 'since', field: 'updated_at', op: { unknown: ['gte', 'gt'], ask } }],
};

/** Saves its bookmark after each page, and starts `overlapMs` before it. */
function clientWith({ overlapMs = 1000, overwrites = true, param = 'since' } = {}) {
  const sources = new Set();
  const sync = async ({ url, rows, state }) => {
    sources.add(state);
    const query = new URLSearchParams(
      state.at ? { [param]: new Date(Date.parse(state.at) - overlapMs).toISOString() } : {},
    );
    do {
      const { items, next } = await (await fetch(`${url}/notes?${query}`)).json();
      for (const row of items) if (overwrites || !rows.has(row.id)) rows.set(row.id, row);
      state.at = items.at(-1)?.updated_at ?? state.at;
      query.set('cursor', next ?? '');
    } while (query.get('cursor'));
  };
  return Object.assign(sync, { sources });
}

async function judge(client, scenario, changes = {}) {
  const options = { api: { ...API, ...changes }, data, rows: 100, scenarios: [scenario], maxRestarts: 2 };
  return (await checkSync(client, options)).scenarios[0];
}

test('a client that is right each way passes, and one that is wrong each way fails', async () => {
  expect((await judge(clientWith(), 'ties-across-runs')).status).toBe('pass');
  expect((await judge(clientWith({ overwrites: false }), 'updates-between-runs')).status).toBe('fail');
});

test('a client that is right one way gets the question', async () => {
  const { status, reason } = await judge(clientWith({ overlapMs: 0 }), 'ties-across-runs');
  expect(status).toBe('inconclusive');
  expect(reason).toContain(`The client fails with filters.op: "gt", and not with filters.op: "gte". ${ask}`);
});

test('a scenario that does not depend on an unknown is played once', async () => {
  const client = clientWith();
  await judge(client, 'baseline');
  expect(client.sources.size).toBe(1);
});

test('the order of ties is tried both ways only where a restart goes on from the middle of a listing', async () => {
  const ties = { unknown: ['by-id', 'reversed'], ask: 'How do ties go?' };
  const changes = { order: { by: 'modified', ties }, filters: [{ ...API.filters[0], op: 'gte' }] };
  const [resuming, rereading] = [clientWith(), clientWith({ overlapMs: 1e12 })];
  for (const client of [resuming, rereading])
    expect((await judge(client, 'interrupted-first-load', changes)).restarts).toBeGreaterThan(0);
  expect(resuming.sources.size).toBe(2 * rereading.sources.size);
});

test('a client of what may be a log is asked whether rows change', async () => {
  const appendOnly = { unknown: [false, true], ask: 'Do rows change?' };
  expect((await judge(clientWith({ overwrites: false }), 'updates-between-runs', { appendOnly })).reason).toContain(
    'Do rows change?',
  );
  expect((await judge(clientWith(), 'updates-between-runs', { appendOnly })).status).toBe('pass');
});

test('a request that a draft cannot answer is no failure of the client', async () => {
  const judged = (changes) => judge(clientWith({ param: 'after' }), 'empty-source', changes);
  expect(await judged({ drafted: true })).toMatchObject({
    status: 'inconclusive',
    reason: expect.stringContaining('"after"'),
  });
  expect((await judged({})).status).toBe('fail');
});

test('a draft that is known to differ from the API gives no pass', async () => {
  const { status, reason } = await judge(clientWith(), 'baseline', { differs: 'It has no login.' });
  expect([status, reason]).toEqual(['inconclusive', expect.stringContaining('It has no login.')]);
});

test('an unknown that would keep one of several streams from listing its updates gets the question', async () => {
  const byWhat = 'Does since go by updated_at?';
  const streamOf = (path, field) => ({ data, api: { path, filters: [{ param: 'since', field, op: 'gte' }] } });
  const sync = async ({ url, streams, state }) => {
    for (const [name, rows] of Object.entries(streams)) {
      const query = new URLSearchParams(state[name] ? { since: state[name] } : {});
      do {
        const { items, next } = await (await fetch(`${url}/${name}?${query}`)).json();
        for (const row of items) rows.set(row.id, row);
        query.set('cursor', next ?? '');
      } while (query.get('cursor'));
      state[name] = [...rows.values()].map((row) => row.updated_at).sort()[rows.size - 1];
    }
  };
  const judged = async (field) => {
    const streams = { notes: streamOf('/notes', 'updated_at'), tasks: streamOf('/tasks', field) };
    return (await checkSync(sync, { api: { ...API, filters: [] }, streams, scenarios: ['updates-between-runs'] }))
      .scenarios[0];
  };
  expect((await judged('updated_at')).status).toBe('pass');
  expect(await judged({ unknown: ['updated_at', '{created}'], ask: byWhat })).toMatchObject({
    status: 'inconclusive',
    reason: expect.stringContaining(byWhat),
  });
});
