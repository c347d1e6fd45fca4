// What the peers share: two ways to ask for a body, and a recording for those that have no format of their own.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import { fromProject } from '../../lib/project.js';

const { request } = fromProject('undici');

export const undiciGet = async (url, dispatcher) => (await request(url, { dispatcher })).body.bytes();

export async function httpGet(url) {
  const [response] = await once(http.get(url), 'response');
  return Buffer.concat(await response.toArray());
}

export async function record(urls, file) {
  const exchanges = [];
  for (const url of urls) {
    const { origin, pathname, search } = new URL(url);
    exchanges.push({ origin, path: pathname + search, body: String(await httpGet(url)) });
  }
  writeFileSync(file, JSON.stringify(exchanges));
}

export const exchangesIn = (file) => JSON.parse(readFileSync(file, 'utf8'));
