import { describe, expect, test } from 'vitest';
import { defaultScenarios } from '#harness/check/select.js';
import { resolveStreams } from '#shared';
import { diagnosis, named } from './gallery/check.js';
import { BY_ID, REPORT, report, windows } from './gallery/correct.js';
import { FLAWED } from './gallery/flawed.js';
import { checkClient } from './gallery/in-process.js';

describe.concurrent('clients with one mistake', () => {
  test('every scenario is there to catch at least one', () => {
    const catching = new Set(Object.values(FLAWED).flatMap(({ caught }) => Object.keys(caught)));
    // Those of streams have their flawed clients in examples/shop. Only a process can meet a full disk.
    catching.add('disk-full').add('write-cut-short');
    expect(defaultScenarios(resolveStreams({}), true).filter((name) => !catching.has(name))).toEqual([]);
    expect(Object.keys(FLAWED).length).toBeGreaterThanOrEqual(20);
  });

  test.each(Object.entries(FLAWED))(
    '%s is caught with the right kind and cause',
    async (name, { caught, flags = [] }) => {
      const reports = await checkClient(name, [...flags, ...named(Object.keys(caught))]);
      expect(Object.fromEntries(reports.map((it) => [it.name, diagnosis(it)]))).toEqual(caught);
      expect(reports.map((it) => it.status)).toEqual(reports.map(() => 'fail'));
    },
  );

  test.each([7, 100, 1000])(
    'a tick-only client at page size %i is failed with exactly the ids that it lacks',
    async (limit) => {
      const [{ findings }] = await checkClient('tick-only', named(['tied-ticks']), limit);
      const kept = Math.min(limit, 150);
      const lacking = Array.from({ length: 2400 }, (_, n) => [(n % 200) + 1, Math.floor(n / 200) + 1])
        .filter(([subscriber]) => subscriber > kept)
        .map(([subscriber, month]) => `A${String(subscriber).padStart(3, '0')}:2026-${String(month).padStart(2, '0')}`);
      expect(findings).toMatchObject([
        { kind: 'missing', cause: 'never-served', run: 1, request: 2, count: lacking.length },
      ]);
      expect(findings[0].ids).toEqual(lacking);
    },
  );

  test.each([7, 1000])('traps fire at page size %i too', async (limit) => {
    for (const name of [
      'reset-is-the-end',
      'stops-at-an-empty-page',
      'saves-the-tick',
      'marker-then-write',
      'loses-a-full-last-batch',
    ]) {
      const reports = await checkClient(name, named(Object.keys(FLAWED[name].caught)), limit);
      expect(reports.filter((it) => it.status !== 'fail')).toEqual([]);
    }
  });
});

test.each([
  ['a report with a lookback', report, REPORT],
  ['windows in id order', windows, BY_ID],
])('a correct client of %s passes where its flawed twin fails', async (_, client, flags) => {
  const scenario = client === report ? 'restated-days' : 'long-history';
  expect(await checkClient(client, [...flags, ...named([scenario])])).toMatchObject([{ status: 'pass' }]);
});

test('restated days are tried by default on a daily report, unless it says that it is a log', () => {
  const api = {
    fields: { created: 'day' },
    time: { format: 'yyyy-MM-dd' },
    filters: [{ param: 'from', field: 'day', op: 'gte' }],
  };
  const shapes = [
    { api: { path: '/a', paging: { style: 'cursor' }, response: { records: 'rows', next: 'next' }, ...api } },
    { preset: 'stripe' },
  ];
  shapes.push({ api: { ...shapes[0].api, appendOnly: true } });
  expect(shapes.map((it) => defaultScenarios(resolveStreams(it)).includes('restated-days'))).toEqual([
    true,
    false,
    false,
  ]);
});

test('rows leave the default filter by default, wherever a client can switch that filter off', () => {
  const tried = (preset) => defaultScenarios(resolveStreams({ preset })).includes('left-default-filter');
  expect(['github', 'shopify-rest', 'hubspot', 'stripe'].filter(tried)).toEqual(['github', 'shopify-rest']);
});
