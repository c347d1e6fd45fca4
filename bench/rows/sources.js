import { growth } from '../lib/growth.js';
import { expectPage, SYNCPROOF, serve } from '../lib/servers.js';

export const title = 'memory of a server over 10,000 sources made, read and deleted';

async function call(method, url) {
  const response = await fetch(url, { method });
  if (!response.ok) throw new Error(`${method} ${url} answered ${response.status}`);
  return response.text();
}

export async function run({ folder }) {
  const server = await serve(SYNCPROOF, 2400, folder);
  return growth(server, 10_000, 'sources', async (count) => {
    for (let made = 0; made < count; made++) {
      const { id, url } = JSON.parse(await call('POST', `${server.url}/_control/sources`));
      await expectPage(`${url}/readings`);
      await call('DELETE', `${server.url}/_control/sources/${id}`);
    }
  });
}
