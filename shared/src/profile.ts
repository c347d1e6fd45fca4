import { z } from 'zod';
import type { Json } from './json.js';
import { keys } from './validate.js';

const name = z.string().min(1);
const route = z.string().regex(/^\/[^?#\s]*$/, 'expected a path that starts with / and has no query');
const json = z.unknown() as z.ZodType<Json, Json>;
const timeFormat = z.enum(['iso', 'epoch-s', 'epoch-ms']);
const precision = z.enum(['s', 'ms']);
const orderBy = z.enum(['modified', 'created', 'id']);
const direction = z.enum(['asc', 'desc']);

const paging = keys({
  style: z.enum(['cursor', 'tuple', 'last-id', 'offset', 'page', 'link', 'next-url']),
  carries: z.enum(['cursor', 'last-id', 'offset', 'page']).optional().describe('What a link or next URL holds.'),
  param: name.optional().describe('The parameter that holds the position.'),
  tuple: z.tuple([name, name]).optional().describe('The parameters for the sort value and the id.'),
  firstPage: z.literal([0, 1]).default(1),
  end: z.enum(['has-more', 'no-next', 'total', 'short-page', 'empty-page']).optional(),
  lastNext: z.enum(['null', 'absent', 'empty', 'kept']).optional().describe('The marker on the last page.'),
});

const filter = keys({
  param: name,
  field: name.describe('The row field that it tests.'),
  op: z.enum(['gt', 'gte', 'lt', 'lte', 'eq']),
  format: timeFormat.optional(),
  precision: precision.optional(),
  prefix: name.optional().describe('Text before the value, as in "$filter=modified gt …".'),
  default: z.coerce.string().optional(),
  any: name.optional().describe('The value that switches the filter off, such as "all".'),
  shape: z.literal('month').optional().describe('Refuse a value that is not like 2026-06.'),
});

const written = keys({
  path: route.describe('The listing. A segment such as {owner} matches anything.'),
  method: z.enum(['GET', 'POST']).default('GET'),
  body: z.enum(['json', 'form']).default('json').describe('How a POST carries its parameters.'),
  paging,
  limit: keys({
    param: name.default('limit'),
    default: z.int().positive().optional(),
    max: z.int().positive().max(100_000).optional(),
  }).prefault({}),
  response: keys({
    records: name.optional().describe('Left out for a bare array.'),
    next: name.optional(),
    hasMore: name.optional(),
    total: name.optional(),
    head: name.optional().describe('Where the newest tick goes.'),
    extra: z.record(z.string(), json).default({}).describe('Fixed members of each answer.'),
  }).prefault({}),
  fields: keys({
    id: name.default('id'),
    modified: name.optional(),
    created: name.optional(),
    tick: name.optional(),
    deleted: name.optional().describe('True on a tombstone.'),
  }).prefault({}),
  time: keys({ format: timeFormat.default('iso'), precision: precision.optional() }).prefault({}),
  order: keys({
    by: orderBy.optional(),
    direction: direction.default('asc'),
    param: name.optional().describe('The parameter with which a client chooses the order.'),
    choices: z.record(z.string(), orderBy).default({}),
    directionParam: name.optional(),
  }).prefault({}),
  filters: z.array(filter).default([]),
  ignore: z.array(name).default([]).describe('Parameters to accept and ignore. A final * matches any ending.'),
  changes: route.optional().describe('The path of a change feed.'),
  sideCalls: z
    .array(
      keys({
        method: z.enum(['GET', 'POST']).optional(),
        path: route,
        status: z.int().min(200).max(599).default(200),
        body: json,
      }),
    )
    .default([]),
  clock: z
    .enum(['simulated', 'wall'])
    .optional()
    .describe('Default: wall where a filter takes a time, else simulated.'),
  auth: keys({
    type: z.enum(['none', 'bearer', 'header']).default('none'),
    header: z
      .string()
      .regex(/^[\w-]+$/, 'expected a header name')
      .default('authorization'),
    token: name.optional().describe('The one credential to accept. Without it, any will do.'),
    optional: z.boolean().default(false),
    tokenPath: route.default('/token').describe('Where a client renews its credential.'),
  }).prefault({}),
  rateLimit: z.enum(['ietf', 'github', 'retry-after']).default('ietf'),
  errors: keys({
    body: json.describe('The error body. {message}, {code} and {status} are filled in.'),
    status: z.int().min(200).max(499).optional().describe('One status for every 4xx but 429.'),
  }).optional(),
});

type Written = z.output<typeof written>;
export type PositionKind = 'cursor' | 'tuple' | 'last-id' | 'offset' | 'page';

function kindOf({ style, carries }: Written['paging']): PositionKind {
  return style === 'link' || style === 'next-url' ? (carries ?? 'cursor') : style;
}

function endOf({ paging, response }: Written): NonNullable<Written['paging']['end']> {
  if (paging.end) return paging.end;
  if (response.hasMore) return 'has-more';
  if (response.next || paging.style === 'link') return 'no-next';
  return response.total && ['offset', 'page'].includes(paging.style) ? 'total' : 'short-page';
}

function orderOf({ order, fields }: Written): z.output<typeof orderBy> {
  return order.by ?? (fields.modified || fields.tick ? 'modified' : fields.created ? 'created' : 'id');
}

/** A client of such an API may take a time from its own clock, which is fair only if the rows carry real time. */
function takesTimes({ filters, fields, paging }: Written): boolean {
  const byTime = filters.some(({ field }) => field === fields.modified || field === fields.created);
  return byTime || (paging.tuple !== undefined && !fields.tick);
}

/** Each entry is a key and what is wrong with it, for a profile whose parts do not fit together. */
function contradictions(api: Written): [string, string][] {
  const { paging, response, fields, limit, order } = api;
  const end = endOf(api);
  const orders = [orderOf(api), ...Object.values(order.choices)];
  const inBody = response.next ?? response.hasMore ?? response.total ?? response.head;
  const rules: [unknown, string, string][] = [
    [
      ['cursor', 'next-url'].includes(paging.style) && !response.next,
      'response.next',
      `style ${paging.style} needs it`,
    ],
    [
      paging.style === 'tuple' && !paging.tuple,
      'paging.tuple',
      'style tuple needs it, as in [updated_after, after_id]',
    ],
    [paging.tuple && orders.includes('id'), 'paging.tuple', 'needs an order by modified or created time'],
    [end === 'has-more' && !response.hasMore, 'response.hasMore', 'end has-more needs it'],
    [end === 'total' && !response.total, 'response.total', 'end total needs it'],
    [end === 'no-next' && !response.next && paging.style !== 'link', 'response.next', 'end no-next needs it'],
    [end === 'no-next' && paging.lastNext === 'kept', 'paging.lastNext', 'kept leaves no-next with no way to end'],
    [inBody && !response.records, 'response.records', 'say where the rows go: a bare array holds nothing else'],
    [orders.includes('modified') && !fields.modified && !fields.tick, 'fields.modified', 'the order needs it'],
    [orders.includes('created') && !fields.created, 'fields.created', 'the order needs it'],
    [order.param && Object.keys(order.choices).length === 0, 'order.choices', 'needed, as in {updated: modified}'],
    [limit.default && limit.max && limit.default > limit.max, 'limit.default', `${limit.default} is above limit.max`],
  ];
  return rules.filter(([broken]) => broken).map(([, key, problem]) => [key, problem]);
}

const DEFAULT_PARAM = { cursor: 'cursor', tuple: '', 'last-id': 'starting_after', offset: 'offset', page: 'page' };

/** The shape of an API, as the server serves it and the client reads it. */
export const profileSchema = written
  .superRefine((api, context) => {
    for (const [key, message] of contradictions(api))
      context.addIssue({ code: 'custom', path: key.split('.'), message });
  })
  .transform((api) => {
    const kind = kindOf(api.paging);
    const end = endOf(api);
    const max = api.limit.max ?? Math.max(1000, api.limit.default ?? 0);
    const lastNext = api.paging.lastNext ?? (end === 'no-next' || end === 'has-more' ? 'null' : 'kept');
    return {
      ...api,
      paging: { ...api.paging, kind, end, lastNext, param: api.paging.param ?? DEFAULT_PARAM[kind] },
      limit: { param: api.limit.param, default: api.limit.default ?? Math.min(100, max), max },
      time: { ...api.time, precision: api.time.precision ?? (api.time.format === 'epoch-s' ? 's' : 'ms') },
      order: { ...api.order, by: orderOf(api) },
      clock: api.clock ?? (takesTimes(api) ? 'wall' : 'simulated'),
    };
  });

/** A profile as people write it. */
export type ProfileInput = z.input<typeof profileSchema>;
/** A profile with every default filled in. */
export type Profile = z.output<typeof profileSchema>;
export type Filter = Profile['filters'][number];
export type OrderBy = Profile['order']['by'];
