// The ceiling: Express does no work but send the same page.
import { fromProject } from '../lib/project.js';
import { PAGE, readings } from '../lib/readings.js';

const [port, rows] = process.argv.slice(2).map(Number);
const rowAt = readings(rows);
const records = Array.from({ length: PAGE }, (_, n) => rowAt(n));
const page = Buffer.from(JSON.stringify({ records, next: records.at(-1).id, has_more: true, head_tick: 12 }));

fromProject('express')()
  .disable('x-powered-by')
  .disable('etag')
  .get('/readings', (_request, response) => response.type('json').send(page))
  .listen(port, '127.0.0.1');
