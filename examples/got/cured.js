// sync.js with exact numbers. In this folder: syncproof check --config cured.yaml
import { writeFileSync } from 'node:fs';
import got from 'got';
import { parse, stringify } from 'lossless-json';

const [url, out] = process.argv.slice(2);
if (!url || !out) throw new Error('Usage: node cured.js URL FILE');

const orders = await got.paginate.all(`${url}/v2/orders?page_size=100`, {
  headers: { 'x-api-key': process.env.SHOP_KEY },
  pagination: { transform: (response) => parse(response.body) },
});
writeFileSync(out, stringify(orders));
