import autocannon from 'autocannon';
import { seededRandom } from '../../shared/dist/index.js';
import { PAGE } from './readings.js';
import { expectPage } from './servers.js';

const random = seededRandom(1);

/** Asks for pages at random positions over 10 connections, for a `duration` in seconds or an `amount` of requests. */
export async function load(server, extent, pathAt = server.pathAt) {
  const setupRequest = (request) => ({ ...request, path: pathAt(Math.floor(random() * (server.rows - PAGE))) });
  const before = await server.ask('usage');
  const options = { url: server.url, connections: 10, timeout: 60, bailout: 1, sampleInt: 100 };
  const result = await autocannon({ ...options, ...extent, requests: [{ setupRequest }] });
  if (result.errors + result.non2xx > 0) throw new Error(`${result.errors + result.non2xx} requests failed`);
  // A slow server works off its queue here, and not in the next one's turn.
  await expectPage(server.url + server.pathAt(0));
  const { cpuMs, peakMib } = await server.ask('usage');
  const pages = result['2xx'];
  return { rate: pages / result.duration, cpuUs: (1000 * (cpuMs - before.cpuMs)) / pages, peakMib };
}
