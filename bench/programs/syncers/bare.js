// No retries and no checks, but the same durability: a page and its cursor are one transaction.
import { fromProject } from '../../lib/project.js';
import { PAGE } from '../../lib/readings.js';

const { request } = fromProject('undici');
const Database = fromProject('libsql');

export async function syncAll(url, file) {
  const database = new Database(file);
  database.exec(`
    PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    CREATE TABLE records (id PRIMARY KEY, tick, updated_at, subscriber, period, region, type, "index", unit);
    CREATE TABLE marker (id INTEGER PRIMARY KEY, cursor)`);
  const insert = database.prepare('INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)');
  const mark = database.prepare('INSERT OR REPLACE INTO marker VALUES (1, ?)');
  const store = database.transaction(({ records, next }) => {
    for (const row of records) insert.run(Object.values(row));
    mark.run([next]);
  });
  let count = 0;
  for (let page = { has_more: true }; page.has_more; count += page.records.length) {
    const { body } = await request(`${url}/readings?limit=${PAGE}${page.next ? `&cursor=${page.next}` : ''}`);
    page = await body.json();
    store(page);
  }
  database.close();
  return count;
}
