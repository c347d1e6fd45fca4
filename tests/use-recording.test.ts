import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import http, { request as namedRequest } from 'node:http';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import axios from 'axios';
import got from 'got';
import { undiciTransport, useRecording } from 'syncproof/client';
import undici from 'undici';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from './support/cli.js';
import { fileWith, textOf, upstream } from './support/recordings.js';

const quiet = { onRedacted() {}, onWarning() {} };
const capturedFetch = fetch;
const viaHttp =
  (request) =>
  (url, { body, ...options } = {}) =>
    new Promise((resolve, reject) => {
      request(url, options, (answer) => text(answer).then(resolve, reject))
        .on('error', reject)
        .end(body);
    });

/** Each way to make a call gives the answer's text. */
const CLIENTS = {
  fetch: async (url, options) => (await fetch(url, options)).text(),
  'a fetch that was captured earlier': async (url, options) => (await capturedFetch(url, options)).text(),
  'node:http': viaHttp((...args) => http.request(...args)),
  'a named import of node:http': viaHttp((...args) => namedRequest(...args)),
  got: (url, options) => got(url, { ...options, retry: { limit: 0 } }).text(),
  axios: async (url, { body, ...options } = {}) =>
    (await axios({ url, ...options, data: body, proxy: false, responseType: 'text' })).data,
  'undici.request': async (url, options) => (await undici.request(url, options)).body.text(),
  'undici.fetch with its own Agent': async (url, options) =>
    (await undici.fetch(url, { ...options, dispatcher: new undici.Agent() })).text(),
  'an undici Pool': async (url, options) => {
    const { origin, pathname } = new URL(url);
    return (await new undici.Pool(origin).request({ method: 'GET', path: pathname, ...options })).body.text();
  },
  undiciTransport: (url, options) => textOf(undiciTransport()({ method: 'GET', headers: {}, url, ...options })),
};

let file = '';
let calls = 0;
let api = '';
beforeEach(async () => {
  vi.stubEnv('CI', '');
  vi.stubEnv('SYNCPROOF_MODE', '');
  file = join(scratch(), 'r.json');
  calls = 0;
  api = await upstream((req, res, body) => {
    calls++;
    if (req.url === '/reset') return req.socket.resetAndDestroy();
    if (req.url === '/cut') return res.writeHead(200, { 'content-length': 9 }).write('a', () => req.socket.destroy());
    if (req.url === '/moved') return res.writeHead(302, { location: '/zipped' }).end();
    if (req.url === '/zipped') return res.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('plain'));
    if (req.url === '/cookies') return res.writeHead(204, { 'set-cookie': ['lang=en', 'region=eu'] }).end();
    if (req.url === '/login') return res.end('{"access_token":"t0ken-0123456789abcdef"}');
    res.end(`${req.method} ${req.url} ${req.headers['x-tenant-id'] ?? ''} ${body}`);
  });
});
afterEach(() => vi.unstubAllEnvs());

async function during(options, work) {
  const recording = await useRecording(file, { ...quiet, ...options });
  try {
    return await work(recording);
  } finally {
    await recording.stop();
  }
}

describe.each(Object.entries(CLIENTS))('through %s', (_, call) => {
  test('answers and failures are recorded, and replayed with no call to the server', async () => {
    const run = async () => [
      await call(`${api}/a`, { headers: { 'X-Tenant-Id': 'north' } }),
      await call(`${api}/b`, { method: 'POST', body: 'é'.repeat(100_000) }),
      await call(`${api}/reset`).catch(() => 'failed'),
      await call(`${api}/cut`).catch(() => 'failed'),
    ];
    const expected = ['GET /a north ', `POST /b  ${'é'.repeat(100_000)}`, 'failed', 'failed'];
    expect(await during({ mode: 'record' }, run)).toEqual(expected);
    expect(await during({}, run)).toEqual(expected);
    expect(calls).toBe(4);
  });

  test('a swallowed miss rejects stop(), and afterwards calls are live again', async () => {
    await during({ mode: 'record' }, () => call(`${api}/a`));
    await expect(during({}, () => call(`${api}/b`).catch(() => {}))).rejects.toThrow('path: sent /b, recorded /a');
    expect(calls).toBe(1);
    expect(await call(`${api}/b`)).toBe('GET /b  ');
  });

  test('an allowed host is reached, and is not recorded', async () => {
    const database = await upstream((_req, res) => res.end('row'));
    const options = { allowHosts: [new URL(database).host] };
    const run = async () => [await call(`${api}/a`), await call(`${database}/q`)];
    await during({ mode: 'record', ...options }, run);
    expect(await during(options, run)).toEqual(['GET /a  ', 'row']);
    expect(JSON.parse(readFileSync(file, 'utf8')).exchanges).toHaveLength(1);
  });
});

test.each(['fetch', 'got', 'axios'])('%s follows a redirect to a compressed answer', async (name) => {
  const run = () => CLIENTS[name](`${api}/moved`);
  expect([await during({ mode: 'record' }, run), await during({}, run), calls]).toEqual(['plain', 'plain', 2]);
});

test.each(['fetch', 'node:http'])(
  "%s is recorded and replayed under a test's fake timers",
  async (name) => {
    const run = (mode) => during({ mode }, () => vi.useFakeTimers() && CLIENTS[name](`${api}/a`));
    onTestFinished(() => void vi.useRealTimers());
    expect([await run('record'), await run('replay'), calls]).toEqual(['GET /a  ', 'GET /a  ', 1]);
  },
  20_000,
);

test('a repeated header stays a list', async () => {
  const run = async () => (await fetch(`${api}/cookies`)).headers.getSetCookie();
  for (const mode of ['record', 'replay']) expect(await during({ mode }, run)).toEqual(['lang=en', 'region=eu']);
});

test('a body that waits for 100 Continue is sent', async () => {
  const run = async () => {
    const call = http.request(`${api}/up`, { method: 'PUT', headers: { expect: '100-continue' } });
    call.on('continue', () => call.end('abc'));
    return text((await once(call, 'response'))[0]);
  };
  for (const mode of ['record', 'replay']) expect(await during({ mode }, run)).toBe('PUT /up  abc');
});

test('streams, forms and queries of undici are recorded by their content', async () => {
  const run = async () => {
    const form = new undici.FormData();
    form.append('a', 'one');
    return [
      await CLIENTS['undici.request'](`${api}/s`, { method: 'PUT', body: Readable.from(['a', 'b']), query: { q: 1 } }),
      await CLIENTS['undici.request'](`${api}/f`, { method: 'POST', body: form, headers: ['x-tenant-id', 'n'] }),
    ];
  };
  const live = await during({ mode: 'record' }, run);
  expect(live).toEqual(['PUT /s?q=1  ab', expect.stringMatching(/^POST \/f n --.*name="a"\r\n\r\none/s)]);
  expect(await during({}, run)).toEqual(live);
});

test('an https call is replayed, and the same path at another host is a miss', async () => {
  const exchanges = [{ request: { method: 'GET', url: '/r' }, response: { status: 200, text: 'rows' } }];
  file = fileWith({ format: 'syncproof-recording', version: 1, upstream: 'https://api.example.test', exchanges });
  expect(await during({}, () => CLIENTS.got('https://api.example.test/r'))).toBe('rows');
  await expect(during({}, () => fetch(`${api}/r`))).rejects.toThrow(`origin: sent ${api}`);
});

describe('record-missing', () => {
  const mode = 'record-missing';

  test('asks only for what the file lacks, and keeps the placeholder of an address', async () => {
    const page = (n) => CLIENTS.fetch(`${api}/r?owner=ann@corp.com&page=${n}`);
    await during({ mode }, () => page(1));
    await during({ mode }, async () => [await page(1), await page(2)]);
    await during({}, async () => [await page(1), await page(2)]);
    expect(calls).toBe(2);
  });

  test('does not send a placeholder to the real API', async () => {
    const login = async () => (await (await fetch(`${api}/login`)).json()).access_token;
    await during({ mode }, login);
    const more = async () => fetch(`${api}/r`, { headers: { authorization: `Bearer ${await login()}` } });
    await expect(during({ mode }, more)).rejects.toThrow('Record it all again with SYNCPROOF_MODE=record');
    expect(calls).toBe(1);
  });
});

test.each([
  [undefined, '', '', 'replay'],
  [undefined, 'record', '', 'record'],
  ['record', 'replay', '', 'replay'],
  ['replay', 'record', '', 'replay'],
  ['record-missing', '', 'false', 'record-missing'],
  ['record-missing', '', 'true', 'replay'],
  [undefined, 'record-missing', 'true', 'record-missing'],
  ['record', '', 'true', 'record'],
])('the option %s with SYNCPROOF_MODE=%s and CI=%s gives %s', async (mode, variable, ci, expected) => {
  await during({ mode: 'record' }, () => fetch(`${api}/a`));
  vi.stubEnv('SYNCPROOF_MODE', variable);
  vi.stubEnv('CI', ci);
  expect(await during({ mode, failUnused: false }, (recording) => recording.mode)).toBe(expected);
});

test('what cannot work is refused, and leaves nothing behind', async () => {
  await expect(useRecording(file)).rejects.toThrow('does not exist. Record it with SYNCPROOF_MODE=record');
  for (const host of ['http://db/', 'localhost:99999', '[:]'])
    await expect(useRecording(file, { allowHosts: [host] })).rejects.toThrow('expected a host such as');
  await expect(useRecording(file, { redactValues: [undefined] })).rejects.toThrow('none of them empty or undefined');
  const first = await useRecording(file, { mode: 'record' });
  await fetch(`${api}/a`);
  await first.discard();
  expect(existsSync(file)).toBe(false);
  vi.stubEnv('SYNCPROOF_MODE', 'all');
  await expect(useRecording(file)).rejects.toThrow(/SYNCPROOF_MODE: .*"record-missing"/);
});

test('what was never asked for is named, unless failUnused is off', async () => {
  await during({ mode: 'record' }, () => fetch(`${api}/a`));
  await expect(during({}, () => {})).rejects.toThrow(`exchange 1: GET ${api}/a`);
  await during({ failUnused: false }, () => {});
});

test.each(['fetch', 'node:http', 'got', 'axios'])('concurrent calls of %s go to their own recordings', async (name) => {
  const run = (mode) =>
    Promise.all(
      ['a', 'b', 'c'].map(async (own) => {
        await using _ = await useRecording(`${file}.${own}`, { ...quiet, mode });
        return [await CLIENTS[name](`${api}/${own}1`), await CLIENTS[name](`${api}/${own}2`)];
      }),
    );
  const live = await run('record');
  expect([await run('replay'), calls]).toEqual([live, 6]);
  expect(JSON.parse(readFileSync(`${file}.b`, 'utf8')).exchanges.map(({ request }) => request.url)).toEqual([
    '/b1',
    '/b2',
  ]);
});

test('a call that belongs to neither of two recordings fails both, and is not sent', async () => {
  const later = (name) => setImmediate().then(() => useRecording(`${file}.${name}`, { mode: 'record' }));
  const recordings = [await later('a'), await later('b')];
  await fetch(`${api}/a`).catch(() => {});
  for (const { stop } of recordings) await expect(stop()).rejects.toThrow('belongs to none of the recordings in use');
  expect(calls).toBe(0);
});

test('the mode verify asks the API, names what changed, and leaves the file alone', async () => {
  let row = { id: 1, name: 'a' };
  const shop = await upstream((_req, res) => res.end(JSON.stringify([row])));
  const run = (mode) => during({ mode }, () => CLIENTS.fetch(`${shop}/r`));
  await run('record');
  const recorded = readFileSync(file, 'utf8');
  row = { id: 2, name: 'b' };
  expect(await run('verify')).toBe('[{"id":2,"name":"b"}]');
  row = { id: 2 };
  await expect(run('verify')).rejects.toThrow('GET /r: The field [].name is gone.');
  expect(readFileSync(file, 'utf8')).toBe(recorded);
});
