import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { draftFromManifest } from '../../cli/src/describe/manifest/draft.js';
import { apiOf, byCursor, draftOf, incremental, manifestFile, option, paged, stream, under } from './support.js';

const inPath = { type: 'RequestPath' };

describe('paging', () => {
  test.each([
    ['none', {}, { paging: { style: 'none' } }],
    [
      'offsets',
      paged({ type: 'OffsetIncrement', page_size: 30 }, option('skip')),
      { paging: { style: 'offset', param: 'skip', end: 'short-page' }, limit: { param: 'size', max: 30 } },
    ],
    [
      'page numbers with no size',
      paged({ type: 'PageIncrement', start_from_page: 1 }, option('p')),
      { paging: { style: 'page', param: 'p', firstPage: 1, end: 'empty-page' } },
    ],
    [
      'a cursor with a flag',
      byCursor('{{ response.get("meta", {}).get("next", {}) }}', '{{ response.meta.more is false }}'),
      { paging: { style: 'cursor', param: 'after' }, response: { next: 'meta.next', hasMore: 'meta.more' } },
    ],
    [
      'a flag that is true at the end',
      byCursor('{{ response.next }}', '{{ response.isLast }}'),
      { response: { done: 'isLast' } },
    ],
    [
      'the last id',
      byCursor("{{ last_record['id'] }}", '{{ not response.has_more }}'),
      { paging: { style: 'last-id' }, response: { hasMore: 'has_more' } },
    ],
    ['a next URL', byCursor('{{ response.links.next }}', undefined, inPath), { paging: { style: 'next-url' } }],
    [
      'a Link header',
      byCursor("{{ headers['link']['next']['url'] }}", "{{ 'next' not in headers['link'] }}", inPath),
      { paging: { style: 'link' } },
    ],
    [
      'a token cut out of a URL',
      byCursor(String.raw`{{ response.next | regex_search('after=([\w%-]+)') }}`, '{{ response.next is none }}'),
      { paging: { style: 'next-url', param: 'after' } },
    ],
    [
      'a page that is counted up to the number of pages',
      byCursor('{{ response.page + 1 }}', '{{ response.page >= response.total_pages }}', option('page')),
      { paging: { style: 'page' }, response: { extra: { page: '{page}', total_pages: '{pages}' } } },
    ],
    [
      'a cursor in the body',
      byCursor('{{ response.next }}', undefined, option('after', 'body_json')),
      { paging: { style: 'cursor', param: 'after' } },
    ],
  ])('%s', async (_, retriever, expected) => {
    expect(await apiOf({ retriever })).toMatchObject(expected);
  });

  test('records inside items', async () => {
    expect((await apiOf({ path: ['edges', '*', 'node'] })).response).toEqual({
      records: 'edges',
      item: { node: '{row}' },
    });
  });
});

describe('cursors', () => {
  const unknown = (...values) => ({ unknown: values, ask: expect.stringMatching(/\?$/) });

  test('what the manifest does not settle is unknown', async () => {
    const api = await apiOf({ incremental_sync: incremental({ start_time_option: option('since') }) });
    expect(api.filters).toMatchObject([{ param: 'since', field: 'updated_at', op: unknown('gte', 'gt') }]);
    expect(api.order.direction).toEqual(unknown('asc', 'desc'));
  });

  test('a template with signs settles the bounds, and a sort settles the order', async () => {
    const q = "updated >= '{{ stream_interval.start_time }}' and updated < '{{ stream_interval.end_time }}'";
    const requester = { request_parameters: { q, sort: 'updated_at:desc' } };
    expect(await apiOf({ requester, incremental_sync: incremental() })).toMatchObject({
      filters: [
        { op: 'gte', template: "updated >= '{value}' and updated < '{*}'" },
        { op: 'lt', template: "updated >= '{*}' and updated < '{value}'" },
      ],
      order: { by: 'modified', direction: 'desc' },
    });
  });

  test('a time that a template converts is read in its new format', async () => {
    const requester = { request_parameters: { from: '{{ (timestamp(stream_slice.start_time) * 1000) | int }}' } };
    const { filters } = await apiOf({ requester, incremental_sync: incremental() });
    expect(filters).toMatchObject([{ param: 'from', format: 'epoch-ms' }]);
  });

  test('a feed is newest first', async () => {
    const { order } = await apiOf({ incremental_sync: incremental({ is_data_feed: true }) });
    expect(order).toEqual({ by: 'modified', direction: 'desc' });
  });

  test('a feed that asks for the oldest rows first gets them so', async () => {
    const requester = { request_parameters: { sort: 'updated_at', direction: 'asc' } };
    const { order } = await apiOf({ requester, incremental_sync: incremental({ is_data_feed: true }) });
    expect(order).toEqual({ by: 'modified', direction: 'asc' });
  });

  test.each([
    ['end_time_option', 'since', { op: { unknown: ['lte', 'gte'] } }],
    ['start_time_option', 'updatedBefore', { op: { unknown: ['gte', 'lte'] } }],
    ['start_time_option', 'created_after', { field: { unknown: ['updated_at', '{created}'] } }],
    ['start_time_option', 'updated_after', { field: 'updated_at', op: { unknown: ['gte', 'gt'] } }],
  ])('%s in a parameter named %s is doubted as far as the name speaks against it', async (key, name, filter) => {
    expect((await apiOf({ incremental_sync: incremental({ [key]: option(name) }) })).filters).toMatchObject([filter]);
  });

  test('under a time of creation, whether rows change is unknown', async () => {
    const sync = incremental({ cursor_field: 'created', start_time_option: option('from') });
    expect(await apiOf({ incremental_sync: sync })).toMatchObject({
      fields: { created: 'created' },
      appendOnly: unknown(true, false),
    });
  });
});

describe('streams', () => {
  const notes = (parent) =>
    stream('notes', { requester: { path: '/orders/{{ stream_partition.order }}/notes' }, retriever: under(parent) });

  test('a child lies under its parent, which is served once', async () => {
    const { config } = await draftOf([notes(stream('orders')), stream('orders')]);
    expect(Object.keys(config.streams)).toEqual(['orders', 'notes']);
    expect(config.streams.notes).toMatchObject({
      api: { path: '/v1/orders/{parent}/notes' },
      parent: { stream: 'orders' },
    });
    expect(config.select).toBeUndefined();
  });

  test('a parent that is no stream of the connector is served and not judged', async () => {
    const { config, described } = await draftOf([notes(stream('orders'))]);
    expect([Object.keys(config.streams), config.select, described]).toEqual([
      ['orders', 'notes'],
      ['notes'],
      ['notes'],
    ]);
  });

  test('a list of values gives partitions', async () => {
    const router = {
      type: 'ListPartitionRouter',
      cursor_field: 'shop',
      values: '{{ config.shops }}',
      request_option: option('shop_id'),
    };
    const settings = { shops: { type: 'array', default: ['north', 'south'] } };
    const { config } = await draftOf([stream('orders', { retriever: { partition_router: router } })], { settings });
    expect(config.streams.orders.partitions).toEqual({ shop_id: ['north', 'south'] });
  });

  test('streams at one path are told apart by their parameters', async () => {
    const of = (state) => stream(state, { requester: { path: '/orders', request_parameters: { state } } });
    const { streams } = (await draftOf([of('open'), of('closed')])).config;
    expect([streams.open.api.required, streams.closed.api.required]).toEqual([['state=open'], ['state=closed']]);
  });

  test('a field that the connector moves is served where it was, and looked for where it goes', async () => {
    const transformations = [
      { type: 'AddFields', fields: [{ path: ['title'], value: "{{ record['attributes']['title'] }}" }] },
      { type: 'RemoveFields', field_pointers: [['attributes']] },
    ];
    const { orders } = (await draftOf([stream('orders', { transformations })])).config.streams;
    expect(orders.data[0]).toEqual({
      id: 1001,
      updated_at: expect.any(String),
      attributes: { title: expect.any(String) },
    });
    expect(orders.output).toEqual({ columns: { 'attributes.title': 'title' } });
  });

  test('a token call is served, on its own host', async () => {
    const authenticator = {
      type: 'OAuthAuthenticator',
      token_refresh_endpoint: 'https://login.shop.test/token',
      access_token_name: 'jwt',
    };
    const { config } = await draftOf([stream('orders', { requester: { authenticator } })]);
    expect(config.intercept).toEqual(['api.shop.test', 'login.shop.test']);
    expect(config.api.sideCalls).toEqual([{ path: '/token', body: { jwt: expect.any(String), expires_in: 3600 } }]);
  });

  test.each([
    ['custom-python', { requester: { authenticator: { type: 'CustomAuthenticator', class_name: 'a.Signer' } } }],
    ['not-json', { retriever: { decoder: { type: 'XmlDecoder' } } }],
    ['paging', { retriever: byCursor('{{ response.next }}', '{{ true }}') }],
    ['records', { path: ['*', 'order'] }],
    ['records', { path: ['a', '*', 'b', '*'] }],
    [
      'recent-only',
      { incremental_sync: incremental({ start_datetime: "{{ day_delta(-7, format='%Y-%m-%dT%H:%M:%SZ') }}" }) },
    ],
    ['recent-only', { requester: { request_parameters: { since: "{{ day_delta(-30, format='%Y-%m-%d') }}" } } }],
    ['ends-early', { incremental_sync: incremental({ end_datetime: '{{ today_utc() }}T00:00:00Z' }) }],
    ['transformation', { transformations: [{ type: 'FlattenFields' }] }],
    ['template', { requester: { path: '{% for a in range(1000000000) %}a{% endfor %}' } }],
    ['template', { requester: { path: "{{ now_utc.constructor('return process.pid')() }}" } }],
  ])('one that is not understood is left out as %s, and so are its children', async (reason, parts) => {
    const orders = stream('orders', parts);
    const { described, leftOut } = await draftOf([orders, notes(orders), stream('shops')]);
    expect(described).toEqual(['shops']);
    expect(leftOut).toMatchObject([{ stream: 'orders', reason }, { stream: 'notes' }]);
  });
});

test('references and parameters are read as the CDK reads them', async () => {
  const { name, ...base } = stream('base', { requester: { path: undefined }, path: ["{{ parameters['name'] }}"] });
  const streams = [
    { $ref: '#/definitions/base', $parameters: { name: 'orders', path: 'all-orders' } },
    '#/definitions/shops',
  ];
  const { config } = await draftOf(streams, { definitions: { base, shops: stream('shops') } });
  expect(Object.keys(config.streams)).toEqual(['orders', 'shops']);
  expect(config.streams.orders.api).toMatchObject({ path: '/v1/all-orders', response: { records: 'orders' } });
});

test("settings fit the spec's patterns, types and choices, and can hold the host", async () => {
  const oauth = {
    required: ['secret'],
    properties: { kind: { const: 'oauth' }, secret: { type: 'string', minLength: 12 } },
  };
  const settings = {
    start_date: { type: 'string', pattern: String.raw`^\d{4}-\d\d-\d\d$` },
    site: { type: 'string' },
    key: { type: 'string', pattern: '^sk_[A-F]{8}$' },
    region: { type: 'string', enum: ['eu', 'us'] },
    workers: { type: 'integer', minimum: 1, maximum: 4 },
    login: { type: 'object', oneOf: [oauth] },
  };
  const { config } = await draftOf(
    [stream('orders', { requester: { url_base: '{{ config.site }}/{{ config.region }}' } })],
    { settings },
  );
  expect(config.files['{dir}/config.json']).toEqual({
    start_date: expect.stringMatching(new RegExp(settings.start_date.pattern)),
    site: 'https://api.example.test',
    key: expect.stringMatching(/^sk_[A-F]{8}$/),
    region: 'eu',
    workers: 4,
    login: { kind: 'oauth', secret: expect.stringMatching(/^.{12}$/) },
  });
  expect([config.intercept, config.streams.orders.api.path]).toEqual([['api.example.test'], '/eu/orders']);
});

test('a quoted template loses its quotes, as a Python literal does', async () => {
  const request_parameters = { filter: `'[{"after": "{{ stream_interval.start_time }}"}]'` };
  const { filters } = await apiOf({ requester: { request_parameters }, incremental_sync: incremental() });
  expect(filters[0].template).toBe('[{"after": "{value}"}]');
});

test('a schema in a file of the package gives the rows their fields', async () => {
  const file = manifestFile([stream('orders', { schema_loader: undefined })]);
  mkdirSync(join(dirname(file), 'schemas'));
  const properties = { id: { type: 'integer' }, total: { type: 'number' }, owner: { $ref: 'owner.json' } };
  writeFileSync(join(dirname(file), 'schemas/orders.json'), JSON.stringify({ properties }));
  expect((await draftFromManifest(file)).config.streams.orders.data[0]).toEqual({ id: 1001, total: 2.5 });
});

test('an empty segment of the base is dropped, as Python drops it', async () => {
  expect((await apiOf({ requester: { url_base: 'https://api.shop.test//v1' } })).path).toBe('/v1/orders');
});

test('a manifest with no spec gets settings from the spec beside it', async () => {
  const file = manifestFile([stream('orders')], { spec: undefined });
  const folder = join(dirname(file), 'source_shop');
  cpSync(file, join(folder, 'manifest.yaml'));
  writeFileSync(join(folder, 'spec.json'), '{"connectionSpecification": {"properties": {"tier": {"default": 2}}}}');
  const { config } = await draftFromManifest(join(folder, 'manifest.yaml'));
  expect(config.files['{dir}/config.json']).toEqual({ tier: 2 });
});

const doubling = Array.from({ length: 40 }, (_, n) => `d${n}: { a: "#/d${n + 1}", b: "#/d${n + 1}" }`).join('\n');

test.each([
  ['streams: ["#/nowhere"]', /"#\/nowhere" names nothing/],
  ['streams: ["#/a"]\na: { b: "#/a" }', /leads back to itself/],
  [`streams: ["#/d0"]\n${doubling}\nd40: 1`, /a stream has over/],
  ['streams: [', /cannot be read as a manifest/],
  ['- a', /not a mapping/],
])('a broken manifest gets an error that names the cause (%#)', async (text, words) => {
  const file = manifestFile([]);
  writeFileSync(file, text);
  await expect(draftFromManifest(file)).rejects.toThrow(words);
});
