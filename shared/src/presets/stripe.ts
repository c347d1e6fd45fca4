import type { Preset } from './preset.js';

export const stripe: Preset = {
  api: {
    path: '/v1/customers',
    paging: { style: 'last-id' },
    limit: { default: 10, max: 100 },
    response: { records: 'data', hasMore: 'has_more', extra: { object: 'list', url: '/v1/customers' } },
    fields: { created: 'created' },
    time: { format: 'epoch-s' },
    order: { direction: 'desc' },
    filters: [
      { param: 'created', field: 'created', op: 'eq' },
      { param: 'created[gt]', field: 'created', op: 'gt' },
      { param: 'created[gte]', field: 'created', op: 'gte' },
      { param: 'created[lt]', field: 'created', op: 'lt' },
      { param: 'created[lte]', field: 'created', op: 'lte' },
      { param: 'email', field: 'email', op: 'eq' },
    ],
    ignore: ['expand*'],
    sideCalls: [{ path: '/v1/account', body: { id: 'acct_example', object: 'account' } }],
    clock: 'wall',
    auth: { type: 'bearer', optional: true },
    rateLimit: 'retry-after',
    // Stripe's type varies with the status. Its SDK picks the error's class from the status alone.
    errors: { body: { error: { type: 'api_error', code: '{code}', message: '{message}' } } },
  },
  samples: [
    {
      id: 'cus_00000001',
      object: 'customer',
      email: 'billing@example.com',
      name: 'Example Bakery',
      description: 'Monthly plan',
      balance: 0,
      currency: 'usd',
      livemode: false,
      metadata: {},
    },
    {
      id: 'cus_00000002',
      object: 'customer',
      email: 'accounts@example.org',
      name: 'Sample Cycles',
      description: null,
      balance: 1250,
      currency: 'eur',
      livemode: false,
      metadata: { tier: 'gold' },
    },
  ],
};
