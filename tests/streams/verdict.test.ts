import { describe, expect, test } from 'vitest';
import { checkSync } from '#harness/check/in-process.js';
import { defaultScenarios } from '#harness/check/select.js';
import { resolveStreams } from '#shared';
import { API, all, CORRECT, notPassed, SHOP, SHOPS, STREAMS, store, swallowing } from './support.js';

const one = async (client, options, scenario = 'baseline') =>
  (await checkSync(client, { ...options, scenarios: [scenario] })).scenarios[0];
const summary = ({ findings }) => findings.map((it) => [it.stream, it.partition, it.kind, it.mistake]);
const FAMILY = ['baseline', 'updates-between-runs', 'soft-deletes', 'new-children', 'parent-deleted', 'hard-values'];

describe("a scenario's faults", () => {
  test.each([
    ['customers', undefined, (path) => path === '/customers'],
    ['orders', 'south', (path) => path.includes('south')],
    ['notes', expect.any(String), (path) => path.endsWith('/notes')],
  ])('land on %s', async (stream, partition, swallows) => {
    const { findings } = await one(swallowing(swallows), SHOP, 'truncated-body');
    expect(findings[0]).toMatchObject({ stream, kind: 'missing' });
    expect(findings.find((it) => it.partition)?.partition).toEqual(partition);
  });

  test('do not grow in number with the streams', async () => {
    const restarts = async (count) => {
      const names = Array.from({ length: count }, (_, index) => `s${index}`);
      const streams = Object.fromEntries(names.map((name) => [name, { api: { path: `/${name}` }, rows: 12 }]));
      const client = async ({ url, streams: held, state }) => {
        for (const name of names.filter((it) => !state[it])) {
          store(held[name], await all(`${url}/${name}`));
          state[name] = true;
        }
      };
      return (await one(client, { api: API, streams }, 'stalled-body')).restarts;
    };
    expect([await restarts(6), await restarts(24)]).toEqual([6, 6]);
  });
});

describe('among streams, a cure needs evidence', () => {
  const streams = { a: { api: { path: '/a' }, rows: 12 }, b: { api: { path: '/b' }, rows: 12 } };

  test('a stream that a later run leaves alone is not taken for a forgotten partition', async () => {
    const client = async ({ url, streams: held, state }) => {
      store(held.a, await all(`${url}/a`));
      if (!state.done) store(held.b, await all(`${url}/b`));
      state.done = true;
    };
    const { findings } = await one(client, { api: API, streams }, 'updates-between-runs');
    expect(findings[0]).toMatchObject({ stream: 'b', mistake: 'no-request' });
    expect(findings[0].message).toContain('Run 2 asked for no page of b');
  });

  test("one parent's children that are dropped are not taken for a dropped last page", async () => {
    const family = { a: streams.a, b: { api: { path: '/a/{parent}/b' }, parent: { stream: 'a' }, rows: 24 } };
    const client = async ({ url, streams: held }) => {
      const parents = await all(`${url}/a`);
      store(held.a, parents);
      const lists = await Promise.all(parents.map(({ id }) => all(`${url}/a/${id}/b`)));
      store(
        held.b,
        lists
          .filter((rows) => rows.length > 0)
          .slice(1)
          .flat(),
      );
    };
    const { findings } = await one(client, { api: API, streams: family });
    expect(findings).toMatchObject([{ stream: 'b', cause: 'served-not-kept', mistake: null }]);
  });
});

describe('a stream that the client never asks for', () => {
  const customersOnly = async ({ url, streams }) => store(streams.customers, await all(`${url}/customers`));

  const reason = 'Not wanted.';
  const knownFailures = {
    'every-scenario': ['orders', 'notes'].map((stream) => ({ kind: 'unread-stream', stream, reason })),
  };

  test('fails until it is accepted, or the others are selected', async () => {
    expect(summary(await one(customersOnly, SHOP))).toEqual(
      ['orders', 'notes'].map((name) => [name, undefined, 'unread-stream', null]),
    );
    expect(await one(customersOnly, { ...SHOP, knownFailures })).toMatchObject({
      status: 'pass',
      notSynced: ['orders', 'notes'],
    });
    expect((await one(customersOnly, { ...SHOP, select: ['customers'] })).status).toBe('pass');
  });

  test('leaves a scenario that changes no other untested', async () => {
    expect(await one(customersOnly, { ...SHOP, knownFailures }, 'new-children')).toMatchObject({
      status: 'not-triggered',
      reason: 'The scenario changed only notes, which the client did not sync.',
    });
  });

  test('fails if it was selected', async () => {
    const report = await one(customersOnly, { ...SHOP, select: ['orders'] });
    expect(summary(report)).toEqual(SHOPS.map((shop) => ['orders', shop, 'missing', 'skipped-listing']));
  });

  test('fails if the client syncs no other', async () => {
    expect((await one(() => {}, SHOP)).status).toBe('fail');
  });
});

test('a composite id catches a client that stores rows by one of its fields', async () => {
  const streams = { orders: { ...STREAMS.orders, id: ['shop', 'id'] } };
  const client = (keyOf) => async (context) => {
    for (const shop of SHOPS) store(context.streams.orders, await all(`${context.url}/shops/${shop}/orders`), keyOf);
  };
  expect(
    (
      await one(
        client((row) => row.shop + row.id),
        { api: API, streams },
      )
    ).status,
  ).toBe('pass');
  const { findings } = await one(
    client((row) => row.id),
    { api: API, streams },
  );
  expect(findings.map((it) => [it.partition, it.mistake, it.ids[0]])).toEqual([
    ['north', 'partial-key', 'north/1'],
    ['south', 'partial-key', 'south/1'],
  ]);
});

test('children of children are judged, under ids that repeat and a partition that is a parameter', async () => {
  const byLastId = { paging: { style: 'last-id', param: 'after' }, order: { by: 'created' } };
  const streams = {
    orders: { api: { path: '/orders', ...byLastId }, partitions: { shop: [1, 2] }, id: ['shop', 'id'] },
    notes: {
      api: { path: '/shops/{shop}/orders/{parent}/notes', filters: [] },
      parent: { stream: 'orders', field: 'order_id' },
    },
    likes: { api: { path: '/likes', filters: [] }, parent: { stream: 'notes', field: 'note_id' } },
  };
  const api = { ...API, fields: { ...API.fields, created: 'created_at' } };
  const client = (skipsLikes) => async (context) => {
    const { url, streams: held } = context;
    for (const shop of [1, 2]) {
      const orders = await all(`${url}/orders`, { shop });
      store(held.orders, orders, (row) => `${shop} ${row.id}`);
      for (const order of orders) {
        const notes = await all(`${url}/shops/${shop}/orders/${order.id}/notes`, {}, true);
        store(held.notes, notes);
        for (const { id } of notes.slice(skipsLikes))
          store(held.likes, await all(`${url}/likes`, { note_id: id }, true));
      }
    }
  };
  expect(notPassed(await checkSync(client(0), { api, streams, scenarios: FAMILY }))).toEqual([]);
  expect(summary(await one(client(1), { api, streams }))).toEqual([['likes', undefined, 'missing', 'skipped-listing']]);
});

describe('a list that a row holds only the start of', () => {
  const options = {
    api: { paging: { style: 'cursor', param: 'after' }, response: { records: 'items', next: 'next' } },
    streams: {
      orders: { api: { path: '/orders' }, data: [{ id: 1, total: 10, lines: { items: [{ sku: 'a', count: 2 }] } }] },
      lines: { api: { path: '/orders/{parent}/lines' }, id: 'sku', parent: { stream: 'orders', nestedAt: 'lines' } },
    },
    allFields: true,
  };
  const client = (keep) => async (context) => {
    for (const order of await all(`${context.url}/orders`)) {
      const { items, next } = order.lines;
      const whole = async () => (next ? await all(`${context.url}/orders/${order.id}/lines`, {}, true) : items);
      await keep(context.streams, order, whole);
    }
  };

  test.each([
    ['inside its parent', async (held, order, whole) => store(held.orders, [{ ...order, lines: await whole() }])],
    [
      'in a table of its own',
      async (held, order, whole) => {
        store(held.orders, [order]);
        store(held.lines, await whole(), ({ sku }) => sku);
      },
    ],
  ])('passes where the client keeps it whole, %s', async (_, keep) => {
    const report = await checkSync(client(keep), {
      ...options,
      scenarios: ['baseline', 'updates-between-runs', 'new-children', 'parent-deleted'],
    });
    expect(report.scenarios.map(({ status, notCompared }) => [status, notCompared])).toEqual(
      Array(4).fill(['pass', []]),
    );
  });

  test('fails where the client fetches the rest only on its first run', async () => {
    let runs = 0;
    const keep = async (held, order, whole) =>
      store(held.orders, [runs++ < 36 ? { ...order, lines: await whole() } : order]);
    const { findings } = await one(client(keep), options, 'new-children');
    expect(new Set(findings.map((it) => `${it.run} ${it.mistake}`))).toEqual(new Set(['2 cut-nested-list']));
  });

  test('fails where the client keeps it cut after the call for the rest has failed', async () => {
    const keep = async (held, order, whole) =>
      store(held.orders, [{ ...order, lines: await whole().catch(() => order.lines) }]);
    const { findings } = await one(client(keep), options, 'one-listing-fails');
    expect(findings[0]).toMatchObject({ stream: 'lines', mistake: 'skipped-failed-listing' });
  });

  test('fails where the client keeps it cut', async () => {
    const report = await one(
      client((held, order) => store(held.orders, [order])),
      options,
    );
    expect(summary(report)).toEqual([['lines', undefined, 'missing', 'cut-nested-list']]);
  });
});

test('a stream that can only be reloaded gets updates in a core scenario', async () => {
  const streams = { tags: { api: { path: '/tags', filters: [], fields: { modified: null, deleted: null } } } };
  const insertOnly = async ({ url, streams: { tags } }) =>
    store(
      tags,
      (await all(`${url}/tags`)).filter(({ id }) => !tags.has(id)),
    );
  expect(defaultScenarios(resolveStreams({ api: API, streams }))).toContain('updates-between-runs');
  expect(summary(await one(insertOnly, { api: API, streams }, 'updates-between-runs'))[0]).toEqual([
    'tags',
    undefined,
    'stale',
    'ignored-update',
  ]);
});

test('where parents cannot be listed by their changes, only new parents get children', async () => {
  const api = { ...API, fields: { created: 'updated_at' } };
  const report = await checkSync(CORRECT['page by page'](100), {
    api,
    streams: STREAMS,
    scenarios: ['empty-source', 'parent-deleted', 'shared-bookmark'],
  });
  expect(report.scenarios.map(({ status }) => status)).toEqual(['pass', 'pass', 'pass']);
  expect(defaultScenarios(resolveStreams({ api, streams: STREAMS }))).not.toContain('new-children');
});

test('a child that changes alone fails a client that trusts its parents, and is weak', async () => {
  const report = await one(CORRECT['page by page'](100), SHOP, 'untouched-parent');
  expect(new Set(report.findings.map((it) => `${it.stream} ${it.mistake}`))).toEqual(
    new Set(['notes trusted-parent-time']),
  );
  expect(
    (
      await one(
        swallowing(() => false),
        SHOP,
        'untouched-parent',
      )
    ).status,
  ).toBe('pass');
  expect(defaultScenarios(resolveStreams(SHOP))).not.toContain('untouched-parent');
});

test('a partition that appears late is survived by a bookmark of its own, and not by the clock', async () => {
  expect((await one(CORRECT['page by page'](100), SHOP, 'late-partition')).status).toBe('pass');
  const { findings } = await one(CORRECT['one bookmark from before the run'](100), SHOP, 'late-partition');
  expect(findings[0]).toMatchObject({ stream: 'orders', partition: 'east', kind: 'missing', count: 12 });
});

test('a config with no streams has none of their scenarios', () => {
  const names = defaultScenarios(resolveStreams({}), true);
  expect(defaultScenarios(resolveStreams(SHOP), true).filter((name) => !names.includes(name))).toHaveLength(8);
});
