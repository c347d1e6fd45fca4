import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { memoryStore, recordingTransport, sync, undiciTransport } from 'syncproof/client';
import { checkSync, startServer } from 'syncproof/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadSetup } from '../cli/src/describe/config/setup.js';
import { inferProfile } from '../cli/src/describe/init/infer.js';
import { matchTables } from '../cli/src/init/output-names.js';
import { API, CORRECT, notPassed, SHOP, STREAMS } from './streams/support.js';
import { scratch, syncproof } from './support/cli.js';

async function recorded(choice) {
  const server = await startServer(choice);
  onTestFinished(() => server.close());
  const cwd = scratch();
  const transport = recordingTransport(undiciTransport());
  await sync({ ...choice, url: server.url, store: memoryStore(), transport });
  await transport.save(join(cwd, 'api.json'));
  const { stdout, stderr } = await syncproof(
    ['init', '--from', 'api.json', '--output', 'singer', '--', 'tap', '-c', 'a b.json'],
    { cwd },
  );
  expect(stderr).toBe('');
  const config = join(cwd, 'syncproof.yaml');
  return { stdout, text: readFileSync(config, 'utf8'), ...(await loadSetup({ config })) };
}

test('a recording of three streams gives a config that their connector passes', async () => {
  const { stdout, api, config, text } = await recorded(SHOP);
  expect(stdout).toContain('3 streams: customers, orders by shop (north, south, east), notes under orders.');
  expect(config).toMatchObject({ command: ['tap', '-c', 'a b.json'], output: { from: 'singer' } });
  expect(text).toContain('    parent: { stream: orders, field: order_id }\n');
  expect(api.streams.orders).toMatchObject({
    api: { path: '/shops/{shop}/orders' },
    partitions: STREAMS.orders.partitions,
  });
  // The first run sends no bookmark, so the recording cannot show the filter.
  const described = { ...api, api: { ...api.api, filters: API.filters } };
  expect(
    notPassed(await checkSync(CORRECT['page by page'](100), { ...described, scenarios: ['baseline', 'new-children'] })),
  ).toEqual([]);
  await (await startServer(api)).close();
});

test('partitions and parents are found in parameters, with grandchildren and ids that repeat', async () => {
  const { api } = await recorded({
    api: API,
    streams: {
      orders: { api: { path: '/orders' }, partitions: { region: ['eu', 'us'] } },
      notes: { api: { path: '/notes' }, parent: { stream: 'orders', field: 'order_id' } },
      likes: {
        api: { path: '/notes/{parent}/likes' },
        id: ['note_id', 'id'],
        parent: { stream: 'notes', field: 'note_id' },
      },
    },
  });
  expect(api.streams).toMatchObject({
    orders: { partitions: { region: ['eu', 'us'] } },
    notes: { parent: { stream: 'orders', field: 'order_id', param: 'order_id' } },
    likes: { id: ['note_id', 'id'], parent: { stream: 'notes' } },
  });
});

test("GitHub's comments are found under an issue's number", async () => {
  const issues = { api: { path: '/repos/a/{repo}/issues' }, partitions: { repo: ['one', 'two'] } };
  const comments = { api: { path: '/repos/a/{repo}/issues/{parent}/comments' } };
  const { api } = await recorded({ preset: 'github', streams: { issues, comments } });
  expect(Object.values(api.streams.issues.partitions)).toEqual([['one', 'two']]);
  expect(api.streams.comments).toMatchObject({
    api: { path: `${api.streams.issues.api.path}/{parent}/comments` },
    parent: { stream: 'issues', key: 'number' },
  });
});

function exchange(path, answer, headers = {}, body = undefined) {
  const request = { method: body ? 'POST' : 'GET', url: `https://api.example.com${path}`, headers: {} };
  return {
    request: { ...request, body: Buffer.from(body ? JSON.stringify(body) : '') },
    response: { status: 200, headers, body: Buffer.from(JSON.stringify(answer)) },
  };
}
const rows = (from, count, more = {}) => Array.from({ length: count }, (_, n) => ({ id: from + n, ...more }));
const twoPages = (path) => [
  exchange(path, { data: rows(1, 2), next: 'c' }),
  exchange(`${path}?cursor=c`, { data: rows(3, 1), next: null }),
];
const infer = (exchanges) => inferProfile(exchanges, 'api.json');

test('a listing whose parent cannot be told, and a look-up, get fixed answers', () => {
  const { streams, notes, api } = infer([
    ...twoPages('/users'),
    ...twoPages('/teams'),
    ...[1, 2].flatMap((id) => twoPages(`/things/${id}/events`)),
    exchange('/tags', rows(1, 3)),
    exchange('/roles', { data: rows(1, 3), next: null }),
  ]);
  expect(Object.keys(streams)).toEqual(['users', 'teams', 'roles']);
  expect(notes).toContain(
    '/things/1/events gets a fixed answer and is not tested, since it may be a child of users, teams.',
  );
  expect(streams.roles.evidence.paging).toMatch(/another listing pages in this way/);
  expect(api.sideCalls.map(({ path }) => path)).toEqual(['/things/{id2}/events', '/tags']);
});

describe('init finds', () => {
  const query = (after) => ({
    query: 'query($after: String) { shop { orders(after: $after) { edges { node { id } } } } }',
    variables: { after },
  });
  const edges = (from) => ({ data: { shop: { orders: { edges: rows(from, 2).map((node) => ({ node })) } } } });
  const wrapped = (from) => rows(from, 2).map((data) => ({ kind: 't3', data }));
  const offsets = (size, first, name) =>
    [0, 1, 2].map((page) =>
      exchange(`/a?page[limit]=${size}${page ? `&${name}=${page * size + first}` : ''}`, {
        data: rows(page * size + 1, size),
      }),
    );

  test.each([
    ...[1, 2, 50].map((size) => [
      `page[offset] at ${size} a page`,
      offsets(size, 0, 'page[offset]'),
      { paging: { style: 'offset', param: 'page[offset]' } },
    ]),
    ['an offset from 1', offsets(5, 1, 'startIndex'), { paging: { style: 'offset', firstOffset: 1 } }],
    [
      'a marker and a total in headers',
      [
        exchange('/a', rows(1, 2), { 'x-next-cursor': 'c', 'x-total-count': '3' }),
        exchange('/a?cursor=c', rows(3, 1), { 'x-total-count': '3' }),
      ],
      {
        paging: { style: 'cursor', lastNext: 'absent' },
        response: { next: 'header:x-next-cursor', total: 'header:x-total-count' },
      },
    ],
    [
      'an inverted flag and a relative address',
      [
        exchange('/a', { done: false, more: '/a?at=xyz', records: rows(1, 2) }),
        exchange('/a?at=xyz', { done: true, records: rows(3, 1) }),
      ],
      { paging: { style: 'next-url', relative: true }, response: { done: 'done' } },
    ],
    [
      'a sync token',
      [
        exchange('/a', { items: rows(1, 2), next: 'c' }),
        exchange('/a?page=c', { items: rows(3, 1), nextSyncToken: 's' }),
        exchange('/a?sync_token=s', { items: [], nextSyncToken: 't' }),
      ],
      { sync: { param: 'sync_token', next: 'nextSyncToken' } },
    ],
    [
      'wrapped rows',
      [
        exchange('/a', { children: wrapped(1), after: 'c' }),
        exchange('/a?after=c', { children: wrapped(3), after: null }),
      ],
      { response: { item: { kind: 't3', data: '{row}' } } },
    ],
    [
      'a delete that is a time',
      [
        exchange('/a', rows(1, 2, { deleted_at: null })),
        exchange('/a?page=2', rows(3, 1, { deleted_at: '2026-01-01T00:00:00Z' })),
      ],
      { fields: { deleted: 'deleted_at' }, deletes: { value: '{modified}' } },
    ],
    [
      'a GraphQL connection',
      [exchange('/graphql', edges(1), {}, query(null)), exchange('/graphql', edges(3), {}, query('c'))],
      { graphql: { connection: 'shop.orders' } },
    ],
  ])('%s', (_, exchanges, api) => {
    expect(infer(exchanges).api).toMatchObject(api);
  });
});

test('a search and a list of archived rows are one stream', async () => {
  const runs = [{ writes: [{ insert: 30, ticks: 10 }] }, { writes: [{ delete: 4 }] }];
  const server = await startServer({ preset: 'hubspot', scenario: { name: 'account', rows: 30, runs } });
  onTestFinished(() => server.close());
  await server.source.advance();
  const [cwd, transport] = [scratch(), recordingTransport(undiciTransport())];
  const client = { preset: 'hubspot', limit: 10 };
  await sync({ ...client, url: server.url, store: memoryStore(), transport });
  await transport.save(join(cwd, 'api.json'));
  expect((await syncproof(['init', '--from', 'api.json'], { cwd })).stdout).toContain('as the API did.');
  const { api, data } = await loadSetup({ config: join(cwd, 'syncproof.yaml') });
  expect(api.streams).toBeUndefined();

  const draft = await startServer({ ...api, data, scenario: { name: 'account', rows: 30, runs } });
  onTestFinished(() => draft.close());
  await draft.source.advance();
  const idsAt = async (path, init) => (await (await fetch(draft.url + path, init)).json()).results.map(({ id }) => id);
  const archived = await idsAt('/crm/v3/objects/contacts?archived=true');
  const live = await idsAt('/crm/v3/objects/contacts/search', { method: 'POST', body: '{"limit":100}' });
  expect([archived.length, live.length, new Set([...archived, ...live]).size]).toEqual([4, 26, 30]);
});

test('a stream takes the name of the table that got its rows', () => {
  const rows = (word) => [1, 2, 3].map((id) => ({ id, text: `${word} ${id}` }));
  const match = (streams, tables) => [
    ...matchTables(new Map(Object.entries(streams)), new Map(Object.entries(tables))),
  ];
  const streams = { v1_a: rows('a'), v1_b: rows('b'), v1_c: rows('c') };
  expect(match(streams, { second: rows('b'), first: rows('a') })).toEqual([
    ['v1_a', 'first'],
    ['v1_b', 'second'],
  ]);
  expect(match(streams, { both: [...rows('a'), ...rows('b')] })).toEqual([]);
});
