import nock from 'nock';
import { exchangesIn, httpGet } from './plain.js';

export { record } from './plain.js';
export const SAMPLE = 100;

export function open(file) {
  nock.disableNetConnect();
  for (const { origin, path, body } of exchangesIn(file)) nock(origin).get(path).reply(200, body);
  return { get: httpGet, close: nock.cleanAll };
}
