import { describe, expect, test } from 'vitest';
import { CORRECT, ORDERS, orders } from './gallery/correct.js';
import { checkClient } from './gallery/in-process.js';

const SEEDS = Number(process.env.EXPLORE_SEEDS ?? 8);

/** A function has no file to fill, and an explicit tuple sends no cursor. Every other scenario must be a real pass. */
function expectedStatus(client, scenario) {
  if (scenario === 'disk-full') return 'not-applicable';
  return client === 'explicit-tuple' && scenario === 'opaque-cursor' ? 'not-triggered' : 'pass';
}

describe.concurrent.each(Object.keys(CORRECT))('the correct client %s', (name) => {
  test.each([7, 100, 1000])('passes every core scenario at page size %i', async (limit) => {
    // Small pages need no more rows than this to make dozens of them.
    const reports = await checkClient(name, limit === 7 ? ['--rows', '240'] : [], limit);
    expect(reports.length).toBeGreaterThanOrEqual(25);
    const odd = reports.filter((it) => it.status !== expectedStatus(name, it.name) || it.findings.length > 0);
    expect(odd).toEqual([]);
  });

  test(`is neither failed nor doubted by ${SEEDS} explored seeds`, { timeout: SEEDS * 30_000 }, async () => {
    const first = 1 + SEEDS * Object.keys(CORRECT).indexOf(name);
    const reports = await checkClient(name, ['--explore', String(SEEDS), '--seed', String(first)]);
    expect(reports).toHaveLength(SEEDS);
    expect(reports.filter((it) => it.status === 'fail' || it.status === 'inconclusive')).toEqual([]);
  });
});

describe.concurrent('a correct client of an API with time filters', () => {
  test('passes every core scenario', async () => {
    const reports = await checkClient(orders, [...ORDERS, '--rows', '600']);
    const applicable = reports.filter(({ status }) => status !== 'not-applicable');
    expect(applicable.length).toBeGreaterThan(20);
    expect(applicable.filter(({ status }) => status !== 'pass')).toEqual([]);
  });

  test(`is neither failed nor doubted by ${SEEDS} explored seeds`, { timeout: SEEDS * 30_000 }, async () => {
    const reports = await checkClient(orders, [...ORDERS, '--explore', String(SEEDS)]);
    expect(reports.filter((it) => it.status === 'fail' || it.status === 'inconclusive')).toEqual([]);
  });
});
