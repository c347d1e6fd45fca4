import { checkSync } from 'syncproof/server';
import { expect, test } from 'vitest';
import { API } from './support.js';

test('an outage keeps failing the first 40 listings that it strikes, and spares the others', async () => {
  const streams = {
    orders: { api: { path: '/orders' }, rows: 120 },
    notes: { api: { path: '/orders/{parent}/notes' }, parent: { stream: 'orders', field: 'order_id' } },
  };
  const statuses = [];
  const client = async ({ url }) => {
    const orders = [];
    for (let after = ''; after !== null; ) {
      const page = await (await fetch(`${url}/orders${after && `?after=${after}`}`)).json();
      orders.push(...page.items);
      after = page.next;
    }
    const statusOf = async ({ id }) => (await fetch(`${url}/orders/${id}/notes`)).status;
    for (const order of orders) statuses.push([await statusOf(order), await statusOf(order)].join());
  };
  const faults = [{ fault: 'outage', request: 1, stream: 'notes' }];
  await checkSync(client, {
    api: API,
    streams,
    scenarios: [{ name: 'down', runs: [{ writes: [{ insert: 2400 }], faults }] }],
  });
  expect(statuses.filter((it) => it === '503,503')).toHaveLength(40);
  expect(new Set(statuses)).toEqual(new Set(['503,503', '200,200']));
});
