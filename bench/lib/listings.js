// An API of any number of listings, each of so many pages.
import { once } from 'node:events';
import { createServer } from 'node:http';

const ROWS_A_PAGE = 10;

function bodyOf(name, page, { pages, rowBytes = 0 }) {
  const items = Array.from({ length: ROWS_A_PAGE }, (_, i) => {
    const n = page * ROWS_A_PAGE + i;
    const updated = new Date(Date.UTC(2025, 0, 1, 0, n)).toISOString();
    return {
      id: `${name}-${n}`,
      name: `Item ${n}`,
      total: n * 7,
      open: n % 2 === 0,
      updated,
      text: 'word '.repeat(rowBytes / 5),
    };
  });
  return JSON.stringify({ items, next: page + 1 < pages ? page + 1 : null });
}

/** It keeps each answer, as the sweep does. */
export async function serve(shape) {
  const bodies = new Map();
  const server = createServer(({ url }, response) => {
    const [name, page] = url.slice(1).split('?cursor=');
    if (!bodies.has(url)) bodies.set(url, bodyOf(name, Number(page ?? 0), shape));
    response.setHeader('content-type', 'application/json').end(bodies.get(url));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}
