// The mock that one would write by hand: rows in an array, a binary search and `res.json`.
import { fromProject } from '../lib/project.js';
import { allReadings } from '../lib/readings.js';

const [port, count] = process.argv.slice(2).map(Number);
const rows = allReadings(count);

function placeAfter(tick, id) {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const row = rows[middle];
    if (row.tick > tick || (row.tick === tick && row.id > id)) high = middle;
    else low = middle + 1;
  }
  return low;
}

fromProject('express')()
  .disable('x-powered-by')
  .disable('etag')
  .get('/readings', ({ query }, response) => {
    const start = placeAfter(Number(query.after_tick), query.after_id);
    const end = start + Number(query.limit);
    const records = rows.slice(start, end);
    response.json({ records, next: records.at(-1)?.id, has_more: end < rows.length, head_tick: 12 });
  })
  .listen(port, '127.0.0.1');
