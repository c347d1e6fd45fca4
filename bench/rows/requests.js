import { growth } from '../lib/growth.js';
import { load } from '../lib/load.js';
import { pagePaths } from '../lib/readings.js';
import { SYNCPROOF, serve } from '../lib/servers.js';

export const title = 'memory of a server over 1,000,000 requests';

export async function run({ folder }) {
  const server = await serve(SYNCPROOF, 2400, folder);
  // Small pages save time, and a journal entry is the same size for any page.
  return growth(server, 1_000_000, 'requests', (amount) => load(server, { amount }, pagePaths(server.rows, 10)));
}
