// Copies a shop's orders with got.paginate, which follows Link headers. In this folder: syncproof check
import { writeFileSync } from 'node:fs';
import got from 'got';

const [url, out] = process.argv.slice(2);
if (!url || !out) throw new Error('Usage: node sync.js URL FILE');

const orders = await got.paginate.all(`${url}/v2/orders?page_size=100`, {
  headers: { 'x-api-key': process.env.SHOP_KEY },
});
writeFileSync(out, JSON.stringify(orders));
