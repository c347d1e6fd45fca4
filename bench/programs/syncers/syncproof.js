import { sqliteStore, sync } from '../../../client/dist/index.js';
import { PAGE } from '../../lib/readings.js';

export async function syncAll(url, file) {
  return (await sync({ url, limit: PAGE, store: sqliteStore(file) })).count;
}
