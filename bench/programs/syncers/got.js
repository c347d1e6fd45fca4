import got from 'got';
import { PAGE } from '../../lib/readings.js';

export async function syncAll(url) {
  const rows = got.paginate(`${url}/readings`, {
    searchParams: { limit: PAGE },
    responseType: 'json',
    pagination: {
      transform: ({ body }) => body.records,
      paginate: ({ response: { body } }) => body.has_more && { searchParams: { limit: PAGE, cursor: body.next } },
    },
  });
  let count = 0;
  for await (const _ of rows) count++;
  return count;
}
