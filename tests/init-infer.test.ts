import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError, resolveApi } from '#shared';
import { inferProfile } from '../cli/src/describe/init/infer.js';

function exchange(path, answer, { body = '', headers = {}, status = 200 } = {}) {
  const url = `https://api.example.com${path}`;
  return {
    request: { method: body ? 'POST' : 'GET', url, headers: {}, body: Buffer.from(body) },
    response: { status, headers, body: Buffer.from(JSON.stringify(answer)) },
  };
}

const day = (n) => `2026-03-0${n}T00:00:00Z`;
const ROWS = [1, 2, 3, 4, 5].map((n) => ({ id: n, user: { id: 9, updated_at: day(9) }, updated_at: day(n) }));
const [A, B, C] = [ROWS.slice(0, 2), ROWS.slice(2, 4), ROWS.slice(4)];
const get = (query, answer, more = {}) => exchange(`/v1/orders${query}`, answer, more);
const link = (query) => ({ headers: { link: `<https://api.example.com/other/7${query}>; rel="next"` } });
const post = (body, answer) => get('', answer, { body });

const STYLES = {
  cursor: [
    [
      get('?per_page=2', { object: 'list', data: A, meta: { next: 'a+=' } }),
      get('?per_page=2&after=a%2B%3D', { object: 'list', data: B, meta: { next: 'b' } }),
      get('?per_page=2&after=b', { object: 'list', data: C, meta: { next: '' } }),
    ],
    {
      paging: { style: 'cursor', param: 'after', end: 'no-next', lastNext: 'empty' },
      limit: { param: 'per_page' },
      response: { records: 'data', next: 'meta.next', extra: { object: 'list' } },
      fields: { id: 'id', modified: 'updated_at' },
      time: { format: 'iso', precision: 's' },
      order: { by: 'modified', direction: 'asc' },
    },
  ],
  'a cursor that is kept to the end': [
    [get('', { items: A, next: 'a' }), get('?cursor=a', { items: [], next: 'a' })],
    { paging: { style: 'cursor', end: 'empty-page', lastNext: 'kept' } },
  ],
  tuple: [
    [get('', A), get(`?updated_after=${day(2)}&after_id=2`, B), get(`?updated_after=${day(4)}&after_id=4`, C)],
    { paging: { style: 'tuple', tuple: ['updated_after', 'after_id'], end: 'short-page' }, filters: [], ignore: [] },
  ],
  'last id': [
    [
      get('?limit=2', { data: [ROWS[4], ROWS[3]], has_more: true, url: '/v1/orders' }),
      get('?limit=2&starting_after=4', { data: [ROWS[2]], has_more: false, url: '/v1/orders' }),
    ],
    { paging: { style: 'last-id', param: 'starting_after', end: 'has-more' }, order: { direction: 'desc' } },
  ],
  'an offset that equals the last id, under a cap': [
    [get('?limit=50', { count: 5, results: A }), get('?limit=50&startAt=2', { count: 5, results: B })],
    { paging: { style: 'offset', param: 'startAt', end: 'total' }, limit: { max: 2 }, response: { total: 'count' } },
  ],
  'pages from 1': [
    [get('', { rows: A, page: 1, total_pages: 9 }), get('?page=2', { rows: B, page: 2, total_pages: 9 })],
    { paging: { style: 'page', firstPage: 1 }, response: { extra: { page: '{page}', total_pages: '{pages}' } } },
  ],
  'pages from 0, to an empty one': [
    [get('?p=0', A), get('?p=1', B), get('?p=2', C), get('?p=3', [])],
    { paging: { style: 'page', param: 'p', firstPage: 0, end: 'empty-page' } },
  ],
  'a Link header that changes the path': [
    [get('', A, link('?page=2')), exchange('/other/7?page=2', B, link('?page=3')), exchange('/other/7?page=3', C)],
    { path: '/v1/orders', paging: { style: 'link', kind: 'page', param: 'page' }, sideCalls: [] },
  ],
  'a next URL': [
    [
      get(`?$filter=updated_at gt 2026-01-01T00:00:00Z`, { value: A, '@odata.nextLink': '/v1/orders?$skiptoken=x' }),
      get('?$skiptoken=x', { value: B }),
    ],
    {
      paging: { style: 'next-url', kind: 'cursor', param: '$skiptoken', lastNext: 'absent' },
      response: { next: '@odata.nextLink' },
      filters: [{ param: '$filter', template: 'updated_at gt {value}', field: 'updated_at', op: 'gt' }],
    },
  ],
  'a JSON body': [
    [post('{"page":{"size":2}}', { a: A, end: 'x' }), post('{"page":{"size":2,"after":"x"}}', { a: B, end: null })],
    { method: 'POST', body: 'json', paging: { param: 'page.after', lastNext: 'null' }, limit: { param: 'page.size' } },
  ],
  'a form, with a filter, an order and other parameters': [
    [
      post('since=1767225600&sort=updated&dir=asc&team=7', { ok: true, a: A, next: 'x' }),
      post('since=1767225600&sort=updated&dir=asc&team=7&cursor=x', { ok: true, a: B, next: null }),
    ],
    {
      body: 'form',
      response: { extra: { ok: true } },
      filters: [{ param: 'since', field: 'updated_at', op: 'gte', format: 'epoch-s' }],
      order: { param: 'sort', choices: { updated: 'modified' }, directionParam: 'dir' },
      ignore: ['team'],
    },
  ],
};

test.each(Object.entries(STYLES))('%s', (_, [exchanges, profile]) => {
  expect(resolveApi({ api: inferProfile(exchanges, 'a.har').api }).profile).toMatchObject(profile);
});

test('failed calls, retries and side calls do not hide the listing', () => {
  const { api, samples, summary } = inferProfile(
    [
      exchange('/v1/me', { name: 'Example', teams: [{ id: 1 }] }),
      get('?page=1', A),
      get('?page=2', { error: 'slow down' }, { status: 429 }),
      get('?page=2', B),
      get('?page=2', B),
    ],
    'a.har',
  );
  expect([summary, samples]).toEqual(['2 pages of GET /v1/orders (page paging)', [...A, ...B]]);
  expect(api.sideCalls).toEqual([{ method: 'GET', path: '/v1/me', body: { name: 'Example', teams: [{ id: 1 }] } }]);
});

test("the restarts of a sweep's trials, side by side, change neither the paging nor the order", () => {
  const page = (query, data, next) => get(query, { data, next });
  const restart = (n) => page(`?since=${day(n)}`, ROWS.slice(n - 1, n + 1), `r${n}`);
  const onward = (n) => page(`?since=${day(n)}&cursor=r${n}`, ROWS.slice(n + 1, n + 3), null);
  const reference = [page('', A, 'a'), page('?cursor=a', B, 'b'), page('?cursor=b', C, null)];
  const trials = [restart(1), restart(2), restart(3), restart(4), onward(3), onward(1), onward(2), onward(4)];
  expect(inferProfile([...reference, ...trials], 'a.har').api).toMatchObject({
    paging: { style: 'cursor', param: 'cursor' },
    order: { by: { unknown: ['modified', 'id'] }, direction: 'asc' },
    filters: [{ param: 'since' }],
  });
});

test('a listing that is redirected is served where the client asks for it', () => {
  const moved = (query) => exchange(`/old${query}`, {}, { status: 301, headers: { location: `/v1/orders${query}` } });
  const exchanges = [moved('?page=1'), get('?page=1', A), moved('?page=2'), get('?page=2', B)];
  expect(inferProfile(exchanges, 'a.har').summary).toBe('2 pages of GET /old (page paging)');
});

test('a draft that does not answer as the API did says how it differs', () => {
  const differs = (exchanges) => inferProfile(exchanges, 'a.har').api.differs;
  const page = (features) => ({ features, hints: [{ body: { token: 'next:x' } }] });
  expect(differs([post('{}', page(A)), post('{"token":"next:x"}', page(B))])).toMatch(
    /"token" came from hints\[0\].body.token/,
  );
  expect(differs([get('?q=a b c', A), get('?q=d e f', B)])).toMatch(/gives 2 rows|gives 4 rows/);
  expect(differs([get('', A), exchange('/v1/changes?token=a', { changes: [] })])).toMatch(/seems to list changes/);
  expect(differs([get('', { added: A, removed: [] })])).toMatch(/lists changes apart/);
  expect(differs(STYLES.cursor[0])).toBeUndefined();
});

const ASK = expect.any(String);
const EDITED = ROWS.map((row, n) => ({ id: row.id, created_at: day(n + 1), updated_at: day(n === 0 ? 8 : n + 1) }));

test.each([
  [
    'a bound that no row lies on',
    [get('?updated_after=2026-01-01', EDITED)],
    { paging: { style: 'none' }, filters: [{ field: 'updated_at', op: { unknown: ['gte', 'gt'], ask: ASK } }] },
  ],
  [
    'the field of a filter whose name has none',
    [get('?since=2026-01-01', EDITED)],
    { filters: [{ field: { unknown: ['updated_at', 'created_at'], ask: ASK } }] },
  ],
  [
    'a bound that a second run shows to be exclusive',
    [get('', EDITED), get(`?since=${day(5)}`, [EDITED[0]])],
    { filters: [{ field: 'updated_at', op: 'gt' }] },
  ],
  [
    'the order that was never asked for',
    [get('?ordering=updated_at', [...EDITED.slice(1), EDITED[0]])],
    { order: { by: { unknown: ['created', 'modified', 'id'] }, choices: { updated_at: 'modified' }, chosen: 'asc' } },
  ],
  [
    'whether entries of a log change',
    [
      get(
        '',
        [1, 2].map((id) => ({ id, changed_at: day(id) })),
      ),
    ],
    { fields: { modified: 'changed_at' }, appendOnly: { unknown: [false, true] } },
  ],
  [
    'a modified time that one row lacks',
    [get('', [...EDITED, { id: 6, created_at: day(6), updated_at: null }])],
    { fields: { modified: 'updated_at', created: 'created_at' } },
  ],
  [
    'a listing of deleted rows',
    [get('', [{ id: 1, deleted: false }]), get('?status=deleted', [{ id: 2, deleted: true }])],
    { deletes: { shown: false }, also: [{ required: ['status=deleted'], deletes: { shown: 'only' } }] },
  ],
  [
    'a filter on a time that the rows do not show',
    [get('?modified_since=2026-01-01', [{ id: 1, created_at: day(1) }])],
    { filters: [{ field: '{modified}', op: { unknown: ['gte', 'gt'] } }] },
  ],
  [
    'a cursor that goes to a path of its own',
    [
      post('{"folder":"a"}', { entries: A, cursor: 'first-cursor', has_more: true }),
      exchange(
        '/v1/orders/continue',
        { entries: B, cursor: 'other-cursor', has_more: false },
        { body: '{"cursor":"first-cursor"}' },
      ),
    ],
    { paging: { style: 'cursor', path: '/v1/orders/continue', sticky: true } },
  ],
  [
    'a status that marks the deleted rows which the client asks for',
    [
      get('?showDeleted=true', [
        { id: 1, status: 'confirmed' },
        { id: 2, status: 'cancelled' },
      ]),
    ],
    { fields: { deleted: 'status' }, deletes: { value: 'cancelled', shown: ['showDeleted=true'] } },
  ],
  [
    'a count of pages in a header',
    [A, B, C].map((rows, n) => get(`?page=${n + 1}`, rows, { headers: { 'x-page-count': '3' } })),
    { response: { headers: { 'x-page-count': '{pages}' } } },
  ],
  [
    'a link that the empty last page keeps',
    [get('', A, link('?at=a')), exchange('/other/7?at=a', [], link('?at=a'))],
    { paging: { style: 'link', end: 'empty-page', lastNext: 'kept' } },
  ],
  [
    'rows that are fetched one by one',
    [get('', [{ id: 1 }, { id: 2 }]), ...A.map((row) => get(`/${row.id}`, { order: row }))],
    { details: { path: '/v1/orders/{id}', record: 'order', listed: ['id'] }, fields: { modified: 'updated_at' } },
  ],
  [
    'a login, without its cookie',
    [
      exchange('/login', '', {
        body: 'user=ann',
        status: 204,
        headers: { 'set-cookie': 'sid=real; Domain=example.com' },
      }),
      get('', A),
    ],
    { sideCalls: [{ method: 'POST', path: '/login', status: 204, headers: { 'set-cookie': 'sid=made-up; Path=/' } }] },
  ],
])('from a recording: %s', (_, exchanges, expected) => {
  const { api } = inferProfile(exchanges, 'a.har');
  expect(api).toMatchObject(expected);
  expect(api.differs).toBeUndefined();
});

test('each listing is a stream, unless one is named', () => {
  const exchanges = [exchange('/users', C), exchange('/users?page=2', []), get('', A), get('?page=2', B)];
  expect(inferProfile(exchanges, 'a.har').summary).toBe('2 streams: users, orders');
  expect(inferProfile(exchanges, 'a.har', { path: '/users' }).samples).toEqual(C);
  expect(() => inferProfile(exchanges, 'a.har', { path: '/x' })).toThrow(/listings are: \/v1\/orders, \/users/);
});

test.each([
  [[get('', { name: 'Example' })], /a.har has no answer with a list of JSON rows/],
  [[get('', [{ ref: 'a' }]), get('?page=2', [{ ref: 'b' }])], /No field looks like an id.*--id.*: ref/],
])('refusal %#', (exchanges, message) => {
  expect(() => inferProfile(exchanges, 'a.har')).toThrow(message);
});

test('any traffic gives a profile or one of our errors', () => {
  const value = fc.constantFrom(1, 2, 'x', '', null, true, day(1), 1767225600, '/v1/orders?page=2', [], {});
  const key = fc.constantFrom('next', 'has_more', 'total', 'page', 'limit', 'updated', 'created', 'tick', 'a.b', '');
  const object = fc.dictionary(key, value, { maxKeys: 3 });
  const call = fc
    .tuple(object, object, fc.array(object, { maxLength: 3 }))
    .map(([query, envelope, rows]) =>
      get(`?${new URLSearchParams(query)}`, { ...envelope, data: rows.map((row, id) => ({ id, ...row })) }),
    );
  const property = fc.property(fc.array(call, { minLength: 2, maxLength: 4 }), (exchanges) => {
    try {
      expect(inferProfile(exchanges, 'a.har').samples.length).toBeGreaterThan(0);
    } catch (error) {
      expect(error, error.stack).toBeInstanceOf(InputError);
      expect(error.code, error.message).not.toBe('invalid');
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

const drafted = (exchanges) => inferProfile(exchanges, 'traffic').api;

test('a cursor that a later run resumes from may bring changes, unless changed rows move to the end anyway', () => {
  const shuffled = ROWS.map((row, at) => ({ ...row, updated_at: day([3, 1, 5, 2, 4][at]) }));
  const resumed = (rows) => [
    get('', { items: rows.slice(0, 3), next: 'a', has_more: true }),
    get('?cursor=a', { items: rows.slice(3), next: 'b', has_more: false }),
    get('?cursor=b', { items: [], next: 'b', has_more: false }),
  ];
  expect(drafted(resumed(shuffled)).sync.unknown).toEqual([{ param: 'cursor', next: 'next' }, null]);
  expect(drafted(resumed(shuffled).slice(0, 2)).sync).toBeUndefined();
  expect(drafted(resumed(ROWS)).sync).toBeUndefined();
});

test('times that are all whole minutes may be rounded, unless they are evenly spaced', () => {
  const precisionAt = (minuteOf) => {
    const rows = Array.from({ length: 12 }, (_, id) => ({
      id,
      updated_at: new Date(Date.UTC(2026, 0, 1, 0, minuteOf(id))).toISOString(),
    }));
    return drafted([get('', rows)]).time.precision;
  };
  expect(precisionAt((n) => n * n).unknown).toEqual(['minute', null]);
  expect(precisionAt((n) => n)).toBeUndefined();
});

test('a word that comes only beside a filter is no bookmark', () => {
  const api = drafted([get('', ROWS), get(`?join=AND&updated_since=${day(5)}`, C)]);
  expect([api.send, api.ignore]).toEqual([{ join: 'AND' }, undefined]);
});

test('a member that holds the time of the next URL moves with it', () => {
  const page = (items, n, done) => ({ items, end_time: day(n), next_page: `/v1/orders?start_time=${day(n)}`, done });
  const api = drafted([
    get('', page(A, 2, false)),
    get(`?start_time=${day(2)}`, page(B, 4, false)),
    get(`?start_time=${day(4)}`, page(C, 5, true)),
  ]);
  expect(api.response.extra).toEqual({ end_time: '{next}' });
});

test.each([
  ['by id', [1, 2, 3, 4], undefined],
  ['against the id', [2, 1, 4, 3], 'reversed'],
  ['in no order of the id', [1, 2, 4, 3], { unknown: ['by-id', 'reversed'] }],
])('tied rows that come %s are served so', (_, ids, ties) => {
  const { order } = drafted([
    get(
      '',
      ids.map((id, at) => ({ id, updated_at: day(at < 2 ? 1 : 2) })),
    ),
  ]);
  expect([order.ties]).toMatchObject([ties]);
});

test('the order of ties is unknown where none was seen, unless the client sorts by the id too', () => {
  expect(drafted([get('?sort=updated_at', ROWS)]).order.ties.unknown).toEqual(['by-id', 'reversed']);
  expect(drafted([get('?sort=updated_at,id', ROWS)]).order.ties).toBeUndefined();
});

test.each([
  ['-updated_at,-id', undefined],
  ['updated_at DESC, id DESC', undefined],
  ['updated_at DESC, id ASC', 'reversed'],
  ['-updated_at,id', { unknown: ['by-id', 'reversed'] }],
])('where no tie was seen, the sort "%s" gives the ties %j', (sort, ties) => {
  const { order } = drafted([get(`?sort=${encodeURIComponent(sort)}`, ROWS.toReversed())]);
  expect([order.ties]).toMatchObject([ties]);
});

test('ties that were seen count for more than the words of the sort', () => {
  const rows = [3, 4, 1, 2].map((id) => ({ id, updated_at: day(id > 2 ? 2 : 1) }));
  expect(drafted([get('?sort=-updated_at,id', rows)]).order.ties).toBe('reversed');
});

test('each sort that the client sends keeps its own direction', () => {
  const { order } = drafted([get('?sort=-updated_at', ROWS.toReversed()), get('?sort=id', ROWS)]);
  expect(order).toMatchObject({ chosen: 'asc', descending: ['-updated_at'] });
});

describe('a number that is sent back as `after`', () => {
  const rows = ROWS.map((row) => ({ ...row, id: 100 + row.id }));
  const pages = (second = '4', items = rows) => [
    get('', { items: items.slice(0, 2), after: '2' }),
    get('?after=2', { items: items.slice(2, 4), after: second }),
    get(`?after=${second}`, { items: items.slice(4) }),
  ];
  const filtered = (after) => [
    get(`?since=${day(3)}`, { items: rows.slice(2, 4), after }),
    get(`?since=${day(3)}&after=${after}`, { items: rows.slice(4) }),
  ];

  test('may be an offset or a cursor while it counts the rows', () => {
    const { paging } = drafted(pages());
    expect(paging).toMatchObject({ style: { unknown: ['offset', 'cursor'] }, param: 'after', asText: true });
  });

  test.each([
    ['offset', 'one value follows two different rows', [...pages(), ...filtered('2')]],
    ['cursor', 'it jumps on a filtered page', [...pages(), ...filtered('4')]],
    ['cursor', 'it jumps on a later page', pages('9')],
    ['last-id', 'it is the last id', pages('4', ROWS)],
  ])('is of the style %s where %s', (style, _, exchanges) => {
    expect(drafted(exchanges).paging.style).toBe(style);
  });
});

test('a statement is taken apart only where its order or its page changes', () => {
  const query = (tail, rows) => get(`?q=${encodeURIComponent(`SELECT * FROM Order ORDER BY Id${tail}`)}`, { rows });
  const paged = drafted([0, 2, 4].map((at) => query(` LIMIT 2 OFFSET ${at}`, ROWS.slice(at, at + 2))));
  expect(paged).toMatchObject({
    keywords: { q: ['ORDER BY', 'LIMIT', 'OFFSET'] },
    paging: { style: 'offset', param: 'OFFSET' },
    limit: { param: 'LIMIT' },
  });
  expect(paged.differs).toBeUndefined();
  expect(drafted([query('', ROWS)]).keywords).toBeUndefined();
});
