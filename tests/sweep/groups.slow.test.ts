import { expect, test } from 'vitest';
import { api, ordersUpTo, pageOf, sweep } from './support.js';

const namesUpTo = (count: number) => [...'abcdefghijklmnopqrst'].slice(0, count).map((letter) => `list${letter}`);

/** Listings of three pages. */
const listings = () =>
  api(({ path, query }) =>
    pageOf(
      ordersUpTo(30).map((row) => ({ ...row, id: `${path.slice(1)}-${row.id}` })),
      query,
    ),
  );

/** Retries what may pass, and otherwise fails loudly. `swallows` says where it takes a failure for the end instead. */
const reloading =
  (names, swallows = (_name, _response) => false) =>
  async ({ call, disk }) => {
    const ask = async (name, page, tries = 3) => {
      const response = await call(`/${name}?page=${page}`).catch(() => ({ status: 0 }));
      const body = response.ok && (await response.json().catch(() => undefined));
      if (body?.items) return body;
      if (swallows(name, { ...response, status: response.status, body })) return { items: [] };
      if (tries === 1 || [401, 403, 404].includes(response.status)) throw new Error(`${name} failed`);
      return ask(name, page, tries - 1);
    };
    const rows = [];
    for (const name of names) {
      for (let page = 1, more = true; more; page++) {
        const body = await ask(name, page);
        rows.push(...body.items);
        more = body.more;
      }
    }
    disk.rows = rows;
  };

const failuresOf = (result) => [
  ...new Set(
    result.scenarios
      .flatMap((it) => it.findings)
      .filter((it) => it.severity === 'error')
      .map((it) => it.endpoint),
  ),
];

test('20 listings take at most 200 starts, and a trial that is left out is no pass', async () => {
  const result = await sweep(reloading(namesUpTo(20)), { upstream: (await listings()).url });
  expect(result.outcomes).toEqual(['left-out', 'pass']);
  expect(result.starts).toBeLessThanOrEqual(200);
  expect(result['html-502'].trials.map(({ outcome }) => outcome)).toEqual(Array(60).fill('pass'));
  expect(result['error-401'].trials.filter(({ outcome }) => outcome === 'pass')).toHaveLength(2);
});

test.each([
  ['a 404', ({ status }) => status === 404, 'error-404'],
  ['an HTML 502', ({ status }) => status === 502, 'html-502'],
  ['a 503', ({ status }) => status === 503, 'keeps-failing'],
  ['{}', ({ body }) => Boolean(body), 'empty-object-200'],
])('one listing of six that takes %s for its end is found, by a trial with that one fault', async (_, isEnd, fault) => {
  const { url } = await listings();
  const client = reloading(namesUpTo(6), (name, response) => name === 'listd' && isEnd(response));
  const result = await sweep(client, { upstream: url });
  expect([result.failed, failuresOf(result)]).toEqual([[fault], ['GET /listd']]);
  expect((await sweep(client, { upstream: url, trial: result[fault].findings[0].trial })).outcomes).toEqual(['fail']);
});

test('one listing of six that takes a body which is no JSON for its end is found, though no listing retries', async () => {
  const client = async ({ get, disk }) => {
    const rows = [];
    for (const name of namesUpTo(6)) {
      for (let page = 1, more = true; more; page++) {
        const isEnd = (error) => name === 'liste' && error instanceof SyntaxError;
        const body = await get(`/${name}?page=${page}`).catch((it) => (isEnd(it) ? { items: [] } : Promise.reject(it)));
        rows.push(...body.items);
        more = body.more;
      }
    }
    disk.rows = rows;
  };
  const result = await sweep(client, { upstream: (await listings()).url });
  expect([result.failed, failuresOf(result)]).toEqual([expect.arrayContaining(['html-200']), ['GET /liste']]);
});

test("a loss that the client mends when another listing's fault makes it begin again is still found", async () => {
  const client = async ({ call, disk }) => {
    const listing = async (name, page = 1) => {
      const body = await (await call(`/${name}?page=${page}`)).json();
      const items = name === 'listb' ? (body.items ?? []) : [...body.items];
      return body.more ? [...items, ...(await listing(name, page + 1))] : items;
    };
    for (let tries = 0; tries < 20; tries++) {
      try {
        const rows = [];
        for (const name of namesUpTo(5)) rows.push(...(await listing(name)));
        disk.rows = rows;
        return;
      } catch {}
    }
    throw new Error('It gave up.');
  };
  const result = await sweep(client, { upstream: (await listings()).url, faults: ['empty-object-200'] });
  expect(failuresOf(result)).toEqual(['GET /listb']);
});

test('a loss that a later restart of the group would mend is still found', async () => {
  const client = async ({ get, disk }) => {
    for (const name of namesUpTo(6)) {
      // Only this listing saves its position too early, and it reads from the top again once it has been through.
      const ahead = name === 'listb' ? 1 : 0;
      for (let page = disk[name] ?? 1; page <= 3; page++) {
        disk[name] = page + ahead;
        disk.rows.push(...(await get(`/${name}?page=${page}`)).items);
      }
      disk[name] = undefined;
    }
  };
  const result = await sweep(client, { upstream: (await listings()).url, faults: ['kill-in-flight'] });
  expect(failuresOf(result)).toEqual(['GET /listb']);
  expect(result['kill-in-flight'].findings).toHaveLength(3);
});

test('a client that reads on after a failure and fails at its end hides no listing that it forgets', async () => {
  const client = async ({ get, disk }) => {
    const read = async (name) => {
      for (let page = 1; page <= 3; page++) disk.rows.push(...(await get(`/${name}?page=${page}`)).items);
    };
    const ends = await Promise.allSettled(namesUpTo(6).map(read));
    if (ends.some(({ status }, at) => status === 'rejected' && at !== 4)) throw new Error('A listing failed.');
  };
  const result = await sweep(client, { upstream: (await listings()).url, faults: ['error-500'] });
  expect(failuresOf(result)).toEqual(['GET /liste']);
});

test('shards of many endpoints have whole endpoints, and exhaustive leaves nothing out', async () => {
  const { url } = await listings();
  const run = (options) => sweep(reloading(namesUpTo(8)), { upstream: url, faults: ['error-401'], ...options });
  const shards = await Promise.all([1, 2].map((index) => run({ shard: { index, count: 2 } })));
  expect(shards.map(({ trials }) => new Set(trials.map(({ endpoint }) => endpoint)).size)).toEqual([4, 4]);
  const whole = await run({ exhaustive: true });
  expect([whole.outcomes, whole.starts]).toEqual([['pass'], 3 + 2 * 16]);
});
