import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { recordingTransport, TransportError } from 'syncproof/client';
import { onTestFinished } from 'vitest';
import { scratch } from './cli.js';

export const API = 'https://api.example.test';

const bytesOf = (body) => (typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));

/** A request from a path, or from `{url, method, headers, body}` where the body may be a JSON value. */
export function request(given) {
  const {
    url,
    body,
    method = body ? 'POST' : 'GET',
    headers = {},
  } = typeof given === 'string' ? { url: given } : given;
  return { method, url: url.startsWith('/') ? API + url : url, headers, body: body && bytesOf(body) };
}

/** Records pairs of a request and its answer, or the reason of its failure. */
export async function record(pairs, options = {}) {
  const answers = pairs.map(([, answer]) => answer);
  const transport = recordingTransport(async () => {
    const answer = answers.shift() ?? {};
    if (typeof answer === 'string') throw new TransportError(answer, 'failed');
    const { status = 200, headers = { 'content-type': 'application/json' }, body = '' } = answer;
    return { status, headers, body: Buffer.from(bytesOf(body)) };
  }, options);
  for (const [sent] of pairs) await transport(request(sent)).catch(() => {});
  const file = join(scratch(), 'recording.json');
  await transport.save(file);
  const text = readFileSync(file, 'utf8');
  return { file, text, exchanges: JSON.parse(text).exchanges };
}

export const textOf = async (answer) => Buffer.from((await answer).body).toString();
export const jsonOf = async (answer) => JSON.parse(await textOf(answer));

export function fileWith(content, name = 'fixture.json', dir = scratch()) {
  writeFileSync(join(dir, name), bytesOf(content));
  return join(dir, name);
}

/** A loopback server for the current test. */
export async function upstream(handle) {
  const server = createServer(async (req, res) => handle(req, res, await buffer(req))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A command that runs `code` as a module, with `B` for its base URL and `save(rows)` to write its output. */
export function script(code) {
  const lead = `import fs from 'node:fs';
    const B = process.env.SYNCPROOF_URL;
    const save = (rows) => fs.writeFileSync(process.env.SYNCPROOF_DIR + '/records.jsonl', rows.map((row) => JSON.stringify(row) + '\\n').join(''));`;
  return ['--', process.execPath, fileWith(`${lead}\n${code}`, 'client.mjs')];
}
