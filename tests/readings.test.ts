// The expected figures come from a program that shares no code with syncproof.
import { createHash } from 'node:crypto';
import { memoryStore, publisherStore, sync } from 'syncproof/client';
import { startServer } from 'syncproof/server';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ingestionFigures } from '../cli/src/demos/ingestion-figures.js';
import { ties } from '../cli/src/demos/ties.js';
import { listen } from './support/fake-source.js';

const server = await startServer();
afterAll(() => server.close());

async function synced(url, store = memoryStore()) {
  await sync({ url, store });
  return store.rows();
}

const subscribers = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => `A${`${from + i}`.padStart(3, '0')}`);
const pick = (rows, ...fields) => rows.map((row) => fields.map((field) => row[field]));

describe('the data', () => {
  test('has its samples, its sum and its digest', async () => {
    const rows = await synced(server.url);
    const first = rows.filter(({ subscriber }) => subscriber === 'A001').slice(0, 3);
    expect(pick(first, 'region', 'type', 'index')).toEqual(
      [55049, 55088, 55133].map((index) => ['central', 'commercial', index]),
    );
    expect(rows.at(-1)).toMatchObject({ id: 'A200:2026-12', region: 'west', type: 'commercial', index: 11084 });
    expect([rows.length, rows.reduce((sum, { index }) => sum + index, 0)]).toEqual([2400, 97490352]);
    const lines = pick(rows, 'subscriber', 'period', 'region', 'type', 'index', 'unit').map(
      (it) => `${it.join(',')}\n`,
    );
    expect(createHash('sha256').update(lines.sort().join('')).digest('hex')).toBe(
      '62f61f1dc4aeb00c60150d418b5516983fdfdcd5e42f1cf4f404f11317bcb86f',
    );
  });

  test('has the month as its tick', async () => {
    expect((await synced(server.url)).filter(({ tick, period }) => tick !== Number(period.slice(5)))).toEqual([]);
  });
});

describe('paging', () => {
  test('by tuple and by tick alone, at each page size', async () => {
    const { sizes } = (await ties.run()).figures;
    expect(sizes.map(({ pageSize }) => pageSize)).toEqual([1, 50, 100, 199, 200, 250, 400]);
    expect(sizes.map(({ tuple }) => tuple.requests)).toEqual([2400, 48, 24, 13, 12, 10, 6]);
    expect(sizes.map(({ tuple }) => [tuple.transported, tuple.held])).toEqual(Array(7).fill([2400, 2400]));
    expect(sizes.map(({ tickOnly }) => tickOnly.held)).toEqual([12, 600, 1200, 2388, 2400, 1500, 2400]);
  });

  test('the order in which rows were loaded changes no page', async () => {
    const pagesOf = async (data) => {
      const pages = [];
      const store = publisherStore({ publish: (changes) => pages.push(changes) });
      await sync({ url: server.createSource({ data }).url, store, limit: 199 });
      return pages;
    };
    const rows = server.source.truth();
    const pages = await pagesOf(rows);
    expect(pages.map(({ length }) => length)).toEqual([...Array(12).fill(199), 12]);
    expect(await pagesOf(rows.toReversed())).toEqual(pages);
  });

  test('an empty source gives no pages, and leaves the cursor at (-1, "")', async () => {
    const source = server.createSource({ scenario: 'empty-source' });
    const { pages, count, cursor } = await sync({ url: source.url, store: memoryStore() });
    expect([pages, count]).toEqual([0, 0]);
    // A cursor is opaque, so its position shows in the page that it brings once there are rows.
    await source.advance();
    const page = async (query) => (await fetch(`${source.url}/readings?${new URLSearchParams(query)}`)).json();
    const first = await page({ cursor });
    expect([first.records[0].id, first]).toEqual(['A001:2026-01', await page({ after_tick: -1, after_id: '' })]);
  });
});

describe('meter-year', () => {
  test('the source in each run', async () => {
    const source = server.createSource({ scenario: 'meter-year' });
    const final = new Map(server.source.truth().map((row) => [row.id, row]));
    const nextRegion = { east: 'west', west: 'north', north: 'south', south: 'central', central: 'east' };
    const [counts, misfiled] = [[], subscribers(101, 112)];
    for (let run = 1; run <= 12; run++) {
      if (run > 1) await source.advance();
      const rows = source.truth();
      counts.push(rows.length);
      const regionOf = ({ id, subscriber }) =>
        run < 10 && misfiled.includes(subscriber) ? nextRegion[final.get(id).region] : final.get(id).region;
      expect(rows.filter((row) => row.region !== regionOf(row))).toEqual([]);
    }
    expect(counts).toEqual([200, 400, 600, 800, 1000, 1200, 1360, 1600, 1800, 2000, 2200, 2400]);
  });

  let year: Awaited<ReturnType<typeof ingestionFigures>>;
  beforeAll(async () => {
    year = await ingestionFigures();
  });

  test('the four strategies', () => {
    const columns = ['transported', 'held', 'missing', 'stale', 'consumptionRows', 'rowRatio', 'distributionWidth'];
    expect(pick(year.figures.strategies, 'strategy', ...columns)).toEqual([
      ['full', 15560, 2400, 0, 0, 2200, 0, 0],
      ['period', 2360, 2360, 40, 108, 2120, 0.0167, 0.3469],
      ['changes', 2508, 2400, 0, 0, 2200, 0, 0],
      ['cursor', 2508, 2400, 0, 0, 2200, 0, 0],
    ]);
  });

  test('the task graph, and a rerun', () => {
    expect(year.figures).toMatchObject({ graph: { tasks: 48, edges: 47 }, sameOnRerun: true });
    expect(year.figures.graph.cycle).toContain(
      'ingest 2026-01 → screen 2026-01 → consumption 2026-01 → summary 2026-01',
    );
  });

  test('the true serving, and the error with period', () => {
    expect(pick(year.period.figures.regions, 'region', 'truth', 'error').sort()).toEqual([
      ['central', 1321.45, -11.18],
      ['east', 881.36, -39.09],
      ['north', 1212.55, -28.1],
      ['south', 1065.55, -70],
      ['west', 833.09, -36.91],
    ]);
  });

  test('only the distribution check fires, only with period, and only at stage 4', () => {
    const fired = year.figures.strategies.flatMap(({ strategy, checks }) =>
      checks.filter((it) => it.fired).map(({ check, stage }) => [strategy, check, stage]),
    );
    expect(fired).toEqual([['period', 'distribution', 4]]);
  });

  test('the verdict names all 148 rows', () => {
    const misfiled = [...'123456789'].flatMap((month) => subscribers(101, 112).map((it) => `${it}:2026-0${month}`));
    expect(year.period.result.report.findings.map(({ kind, ids }) => [kind, ids.toSorted()])).toEqual([
      ['missing', subscribers(1, 40).map((it) => `${it}:2026-07`)],
      ['stale', misfiled.sort()],
    ]);
  });
});

describe('the marker', () => {
  const answer = (ids, next) => ({ records: ids.map((id) => ({ id })), next, has_more: false });
  const ANSWERS = {
    '2026-05-01': answer(['a', 'b'], '2026-05-02'),
    '2026-05-02': answer(['c'], '2026-05-04'),
    '2026-05-04': answer([], '2026-05-04'),
  };

  async function threeRuns({ failingRun = 0, answers = ANSWERS }) {
    const [asked, published, brought] = [[], [], []];
    const url = await listen((request, response) => {
      asked.push(new URL(request.url, url).searchParams.get('cursor'));
      response.end(JSON.stringify(answers[asked.at(-1)]));
    });
    const store = publisherStore({
      publish(changes) {
        if (asked.length === failingRun) throw Object.assign(new Error('down'), { code: 'publisher-down' });
        published.push(...changes.map(({ id }) => id));
      },
    });
    for (let run = 1; run <= 3; run++) {
      brought.push(
        await sync({ url, store, cursor: '2026-05-01' }).then(
          ({ count }) => count,
          ({ code }) => code,
        ),
      );
    }
    return { asked, published, brought };
  }

  test('three runs bring 2, 1 and 0 records', async () => {
    expect(await threeRuns({})).toEqual({ asked: Object.keys(ANSWERS), published: [...'abc'], brought: [2, 1, 0] });
  });

  test('if publishing fails in run 2, the marker stays and run 3 brings c', async () => {
    expect(await threeRuns({ failingRun: 2 })).toEqual({
      asked: ['2026-05-01', '2026-05-02', '2026-05-02'],
      published: [...'abc'],
      brought: [2, 'publisher-down', 1],
    });
  });

  test.each(['records', 'next'])('an answer without %s is an error, never "nothing new"', async (key) => {
    const answers = { ...ANSWERS, '2026-05-02': { ...ANSWERS['2026-05-02'], [key]: undefined } };
    expect(await threeRuns({ answers })).toEqual({
      asked: ['2026-05-01', '2026-05-02', '2026-05-02'],
      published: [...'ab'],
      brought: [2, 'bad-answer', 'bad-answer'],
    });
  });
});
