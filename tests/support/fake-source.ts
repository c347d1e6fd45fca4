import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** A loopback server that ends with the current test. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export function reply(body, status = 200, headers = {}) {
  return { status, headers, body: Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)) };
}

/** A page of the default API. */
export function page(ids, next, has_more = false) {
  return reply({ records: ids.map((id) => ({ id })), next, has_more });
}

/** A transport that gives these answers in turn, the last one for ever. An error is thrown; a function is called. */
export function scripted(...answers) {
  const requests = [];
  const transport = async (request) => {
    const step = answers[Math.min(requests.push(request), answers.length) - 1];
    if (step instanceof Error) throw step;
    return typeof step === 'function' ? step(new URL(request.url).searchParams, request) : step;
  };
  const sent = (name) => requests.map(({ url }) => new URL(url).searchParams.get(name));
  return Object.assign(transport, { requests, sent });
}
