import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratch, syncproof } from './support/cli.js';

const SECRET = 'sk_live_4eC39HqLyjWDarjtT1zdp7dc';
const at = (n) => new Date(Date.parse('2026-03-01') + n * 3_600_000).toISOString();
const ROWS = Array.from({ length: 45 }, (_, n) => ({ id: n + 1, text: `a note ${n}`, updated_at: at(n >> 1) }));

/** Its filter is exclusive, and it lies under a path. */
async function realApi(rowsAt = (_path) => ROWS) {
  const calls = [];
  const server = createServer((request, response) => {
    calls.push(`${request.method} ${request.url}`);
    const { searchParams: query, pathname } = new URL(request.url, 'http://host');
    const found = rowsAt(pathname).filter((row) => row.updated_at > (query.get('since') ?? ''));
    const from = Number(query.get('cursor')?.slice(1) ?? 0);
    response.end(
      JSON.stringify({ items: found.slice(from, from + 20), next: from + 20 < found.length ? `c${from + 20}` : null }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}/api/v2`, calls };
}

const CLIENT = `
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
const { SYNCPROOF_URL: url, SYNCPROOF_DIR: dir, OVERLAP = 1000 } = process.env;
const query = new URLSearchParams();
if (existsSync(dir + '/at')) query.set('since', new Date(Date.parse(readFileSync(dir + '/at', 'utf8')) - OVERLAP).toISOString());
do {
  const { items, next } = await (await fetch(url + '/notes?' + query, { headers: { authorization: 'Bearer ${SECRET}' } })).json();
  for (const row of items) appendFileSync(dir + '/records.jsonl', JSON.stringify(row) + '\\n');
  if (items.length > 0) writeFileSync(dir + '/at', items.map((row) => row.updated_at).sort().at(-1));
  query.set('cursor', next ?? '');
} while (query.get('cursor'));
if (!(await fetch(url + '/acks', { method: 'PUT', body: '{}' })).ok) process.exit(1);
`;

function project(client = CLIENT) {
  const [cwd, scripts] = [scratch(), scratch()];
  writeFileSync(join(scripts, 'client.mjs'), client);
  return { cwd, command: ['--', process.execPath, join(scripts, 'client.mjs')] };
}

const checked = async (cwd, OVERLAP) =>
  (await syncproof(['check', '--scenario', 'ties-across-runs', '--rows', '100'], { cwd, env: { OVERLAP } })).exitCode;

test('init asks the real API and only reads it, and check then tells a safe bookmark from a lossy one', async () => {
  const { url, calls } = await realApi();
  const { cwd, command } = project();
  const { exitCode, stdout, stderr } = await syncproof(['init', '--upstream', url, ...command], { cwd });
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('The client passes baseline on it.')]);
  expect(stderr).toContain('did not reach the real API: PUT /api/v2/acks');
  expect(calls.filter((call) => !call.startsWith('GET /api/v2/notes'))).toEqual([]);
  const written = readdirSync(cwd).map((name) => readFileSync(join(cwd, name), 'utf8'));
  expect(written.join()).toMatch(/param: since, field: updated_at, op: gt\b.* # asked with/);
  expect([stdout, stderr, ...written].join()).not.toContain(SECRET);
  expect([await checked(cwd, '1000'), await checked(cwd, '0')]).toEqual([0, 1]);
});

test('a filter that a recording lacks is learned from the client, and its bound stays unknown', async () => {
  const { url } = await realApi();
  const { cwd, command } = project();
  await syncproof(['record', '--upstream', url, '--out', 'api.json', ...command], { cwd });
  const { exitCode, stdout } = await syncproof(['init', '--from', 'api.json', ...command], { cwd });
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('Does since let through a row')]);
  expect(await checked(cwd, '0')).toBe(3);
});

test('a client that fails against the real API leaves no config, and one that fails on the draft gives status 3', async () => {
  const { url } = await realApi();
  const { cwd, command } = project();
  const failed = await syncproof(['init', '--upstream', url, '--', process.execPath, '-e', 'process.exit(4)'], { cwd });
  expect([failed.exitCode > 0, failed.stderr, readdirSync(cwd)]).toEqual([
    true,
    expect.stringContaining('exited 4'),
    [],
  ]);
  const lost = await syncproof(['init', '--upstream', url, '--output', '{dir}/elsewhere.jsonl', ...command], { cwd });
  expect([lost.exitCode, lost.stdout]).toEqual([3, expect.stringContaining('The client does not pass baseline')]);
});

const listing = (body) => `
import { mkdirSync, writeFileSync } from 'node:fs';
const { SYNCPROOF_URL: url, SYNCPROOF_DIR: dir } = process.env;
const all = async (path, cursor) => {
  const { items, next } = await (await fetch(url + path + (cursor ? '?cursor=' + cursor : ''))).json();
  return next ? [...items, ...(await all(path, next))] : items;
};
const store = (file, rows) => writeFileSync(dir + file, rows.map((row) => JSON.stringify(row) + '\\n').join(''));
${body}`;

test('a client that depends on the order of ties, which no row showed, is not blamed for it', async () => {
  const { url } = await realApi(() =>
    ROWS.map((row) => ({ ...row, updated_at: at((row.id * 7) % 46) })).sort((a, b) =>
      a.updated_at < b.updated_at ? -1 : 1,
    ),
  );
  const { cwd, command } = project(
    listing(`const rows = await all('/notes');
      store('/records.jsonl', rows.filter((row, n) => row.updated_at !== rows[n - 1]?.updated_at || row.id < rows[n - 1].id));`),
  );
  const { exitCode, stdout } = await syncproof(['init', '--upstream', url, ...command], { cwd });
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('rows that have the same time')]);
  expect((await syncproof(['check', '--scenario', 'tied-ticks', '--rows', '100'], { cwd })).exitCode).toBe(3);
});

test('a client that takes two listings for one table is not blamed where the draft gives them the same ids', async () => {
  const { url } = await realApi((path) => ROWS.filter(({ id }) => path.endsWith('archive') === (id % 2 === 0)));
  const { cwd, command } = project(
    listing(`const [notes, archive] = [await all('/notes'), await all('/archive')];
      mkdirSync(dir + '/out', { recursive: true });
      store('/out/archive.jsonl', archive);
      store('/out/notes.jsonl', notes.filter(({ id }) => !archive.some((it) => it.id === id)));`),
  );
  const init = await syncproof(['init', '--upstream', url, '--output', '{dir}/out/', ...command], { cwd });
  expect([init.exitCode, init.stdout]).toEqual([3, expect.stringContaining('No id was in both notes and archive')]);
  expect((await syncproof(['check', '--scenario', 'baseline'], { cwd })).exitCode).toBe(3);
});
