import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratch, syncproof } from './support/cli.js';
import { rowsOf, walk } from './support/source.js';

async function serving(...flags) {
  const running = syncproof(['serve', '--port', '0', ...flags]);
  onTestFinished(() => void running.kill());
  const [chunk] = await once(running.stdout, 'data');
  return { running, url: String(chunk).split('\n')[0] };
}

test('its first line is its URL, it serves the readings, and Ctrl-C ends it cleanly', async () => {
  const { running, url } = await serving();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(rowsOf(await walk(`${url}/readings`))).toHaveLength(2400);
  running.kill('SIGINT');
  expect((await running).exitCode).toBe(0);
});

test('--rows, --rate-limit and --drop-every', async () => {
  const { url } = await serving('--rows', '30', '--rate-limit', '3/10m', '--drop-every', '2');
  const call = () =>
    fetch(`${url}/readings`).then(
      async (it) => (await it.json()).records?.length ?? it.status,
      () => 'reset',
    );
  expect([await call(), await call(), await call(), await call()]).toEqual([30, 'reset', 30, 429]);
});

test('--data serves the rows exactly', async () => {
  const file = join(scratch(), 'rows.jsonl');
  const rows = ['{"ref":"007","total":1.10,"big":9007199254740993}', '{"ref":"8","nested":{"tags":["a"]}}'];
  writeFileSync(file, rows.join('\n'));
  const { url } = await serving('--data', file, '--id', 'ref');
  expect(await (await fetch(`${url}/readings`)).text()).toContain(`{"records":[${rows.join(',')}],`);
});

test('a port in use is a clear error', async () => {
  const { url } = await serving('--rows', '0');
  expect(await syncproof(['serve', '--port', new URL(url).port])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('in use'),
  });
});

test.each([
  ['--rate-limit', '20', '20/10s'],
  ['--drop-rate', '2', 'from 0 to 1'],
  ['--rows', '3000000', '2,000,000'],
  ['--host', '0.0.0.0', 'needs a token'],
])('%s %s is refused', async (flag, value, words) => {
  expect(await syncproof(['serve', flag, value])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(words),
  });
});
