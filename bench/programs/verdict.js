// Pages through a source without HTTP, spoils some rows, and times the source's first verdict.
import assert from 'node:assert/strict';
import { Source } from '../../server/dist/internal.js';
import { PAGE } from '../lib/readings.js';

function readAll(source) {
  const rows = [];
  for (let page = { has_more: true }; page.has_more; ) {
    const search = `limit=${PAGE}${page.next ? `&cursor=${page.next}` : ''}`;
    page = JSON.parse(source.handle({ method: 'GET', base: '', path: '/readings', search, headers: {} }).body);
    rows.push(...page.records);
  }
  return rows;
}

function timeVerdict(count) {
  const source = new Source({ rows: count });
  const rows = readAll(source).filter((_, n) => n % 100 !== 0);
  for (let n = 0; n < rows.length; n += 99) rows[n].index = -1;
  globalThis.gc();
  const began = performance.now();
  const { findings } = source.judge({ rows, kind: 'log' });
  const ms = performance.now() - began;
  const found = Object.fromEntries(findings.map((it) => [it.kind, it.count]));
  assert.deepEqual(found, { missing: count / 100, corrupted: count / 100 });
  return ms;
}

const count = Number(process.argv[2]);
// Compiling would otherwise count against the small sizes, and flatter the ratios.
for (let i = 0; i < 5; i++) timeVerdict(10_000);
const ms = timeVerdict(count);
console.log(JSON.stringify({ ms, usPerRow: (1000 * ms) / count }));
