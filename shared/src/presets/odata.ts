import type { Preset } from './preset.js';

export const odata: Preset = {
  api: {
    path: '/{entitySet}',
    paging: { style: 'next-url', param: '$skiptoken', lastNext: 'absent' },
    // In the standard, $top caps the whole listing. Microsoft Graph takes it as the page size, and so does this.
    limit: { param: '$top' },
    response: { records: 'value', next: '@odata.nextLink', extra: { '@odata.context': '$metadata#Orders' } },
    fields: { modified: 'modified' },
    order: {
      param: '$orderby',
      choices: { modified: 'modified', 'modified asc': 'modified', id: 'id', 'id asc': 'id' },
    },
    filters: [
      { param: '$filter', prefix: 'modified gt ', field: 'modified', op: 'gt' },
      { param: '$filter', prefix: 'modified ge ', field: 'modified', op: 'gte' },
      { param: '$filter', prefix: 'modified lt ', field: 'modified', op: 'lt' },
      { param: '$filter', prefix: 'modified le ', field: 'modified', op: 'lte' },
    ],
    ignore: ['$format', '$select'],
    clock: 'wall',
    auth: { type: 'bearer', optional: true },
    rateLimit: 'retry-after',
    errors: { body: { error: { code: '{code}', message: '{message}' } } },
  },
  samples: [
    { id: 1, customer: 'Example Bakery', status: 'placed', quantity: 3, note: null },
    { id: 2, customer: 'Sample Cycles', status: 'shipped', quantity: 12, note: 'Leave at the gate' },
  ],
};
