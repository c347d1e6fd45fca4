import { z } from 'zod';
import { orUndefined } from '../errors.js';
import { keys } from '../validate.js';
import { json, members, name, oneOrMore, precision, route, timeFormat, zone } from './parts.js';

const orderBy = z.enum(['modified', 'created', 'id']);

const paging = keys({
  style: z
    .enum(['cursor', 'tuple', 'last-id', 'offset', 'page', 'time', 'link', 'next-url', 'none'])
    .describe(
      "How a client asks for the next page. It sends the value at `response.next` (cursor, time), the last row's time and id (tuple), the last id (last-id), or a count (offset, page). Or it follows the URL in the Link header (link) or at `response.next` (next-url). With none, the listing comes whole in one answer.",
    ),
  carries: z
    .enum(['cursor', 'last-id', 'offset', 'page', 'time'])
    .optional()
    .describe('What a link or a next URL holds. The default is cursor.'),
  param: name
    .optional()
    .describe(
      'The parameter that holds the position. The default is cursor, starting_after, offset, page or start_time, by the style.',
    ),
  tuple: z.tuple([name, name]).optional().describe('The parameters for the sort value and the id.'),
  offset: name.optional().describe('A parameter that passes over so many rows, beside another style.'),
  page: name.optional().describe('A parameter that takes a page number, beside another style.'),
  before: name.optional().describe("A parameter that takes a row's id, and asks for the page just before that row."),
  firstPage: z.literal([0, 1]).default(1).describe('The number of the first page.'),
  firstOffset: z.literal([0, 1]).default(0).describe('The offset of the first row.'),
  end: z
    .enum(['has-more', 'no-next', 'total', 'short-page', 'empty-page'])
    .optional()
    .describe('How a client knows that a listing has ended. The default is the first that `response` allows.'),
  pastEnd: z
    .int()
    .min(400)
    .max(499)
    .optional()
    .describe('The status that an offset or a page number past the last row gets. Without it, such a page is empty.'),
  lastNext: z
    .enum(['null', 'absent', 'empty', 'kept'])
    .optional()
    .describe('What `response.next` holds on the last page. A kept cursor is one that a client can store.'),
  format: timeFormat.optional().describe('With style time: the spelling of the position. Default: time.format.'),
  asText: z.boolean().default(false).describe('An offset or a page number at response.next is text.'),
  sticky: z
    .literal([true, false, 'strict'])
    .default(false)
    .describe("The cursor holds the first request's parameters. With strict, only the page size may come beside it."),
  snapshot: z.boolean().default(false).describe('A listing shows the rows as they were at its first page.'),
  once: z.boolean().default(false).describe('A cursor that is sent again gives the page after, so a retry skips one.'),
  path: route.optional().describe('Where later pages are asked for. A segment {cursor} holds the position.'),
  relative: z.boolean().default(false).describe('A next URL starts at the path.'),
});

const filter = keys({
  param: name.describe('The parameter. "header:Name" is a header.'),
  field: name.describe(
    "The field that it tests. `{modified}` is the time of the last write where rows do not show it, and `{type}` is an event's type.",
  ),
  op: z
    .enum(['gt', 'gte', 'lt', 'lte', 'eq', 'ne', 'in'])
    .describe('The test. `in` takes a list, or a repeated parameter.'),
  format: timeFormat.optional(),
  precision: precision.optional().describe('Both sides are cut to it before they are compared.'),
  prefix: name
    .optional()
    .describe(
      'Text before the value, as in `gte.`. Such filters can share a parameter, repeated or joined by " and ".',
    ),
  template: name
    .regex(/\{value\}/, 'expected text that holds {value}')
    .optional()
    .describe('The whole text of the parameter, with {value} where the value stands and {*} for any other value.'),
  zone: zone.optional().describe('The zone of a time that names none. Default: time.zone.'),
  default: z.coerce.string().optional().describe('The value when the parameter is left out.'),
  any: z.string().optional().describe('The value that switches the filter off, such as "all" or "".'),
  shape: z.literal('month').optional().describe('Refuses a value that is not like 2026-06.'),
});

const where = keys({
  param: name.describe('The parameter that holds conditions, as text or as JSON.'),
  clause: oneOrMore(json)
    .prefault('{field} {op} {value}')
    .describe(
      'The form of one clause, or a list of forms, with `{field}`, `{op}`, `{value}` and, for a range, `{high}`. It can be text, as in `{op}({field},{value})`, or JSON. Quotes around a value are optional.',
    ),
  ops: z
    .partialRecord(z.enum(['gt', 'gte', 'lt', 'lte', 'eq', 'ne', 'in', 'nin', 'between']), oneOrMore(z.string()))
    .prefault({
      gt: ['>', 'gt'],
      gte: ['>=', 'ge', 'gte'],
      lt: ['<', 'lt'],
      lte: ['<=', 'le', 'lte'],
      eq: ['=', 'eq', 'is'],
      ne: ['!=', '<>', 'ne', 'neq', 'is not'],
      in: 'in',
      nin: 'not in',
    })
    .describe('The operators that the API has, and its words for each. nin is "not in".'),
  and: oneOrMore(json).optional().describe('The text between clauses, or a form around {clauses}. For text: " AND ".'),
  or: oneOrMore(json).optional().describe('As "and". For text with no "and" given: " OR ".'),
  any: oneOrMore(json).prefault([]).describe('Clauses that every row passes, such as "status:any".'),
  ignoreCase: z.boolean().default(false).describe('Text equals a value of the sample rows whatever its case.'),
  fields: z.record(name, name).default({}).describe("Names in a condition that differ from the row's fields."),
  format: timeFormat.optional(),
  precision: precision
    .optional()
    .describe('Both sides are cut to it before they are compared. With day, > passes over the rest of that day.'),
  zone: zone.optional().describe('The zone of a time that names none. Default: time.zone.'),
}).transform((it) => {
  const plain = typeof it.clause[0] === 'string' && !it.and;
  return { ...it, and: it.and ?? (plain ? [' AND '] : []), or: it.or ?? (plain ? [' OR '] : []) };
});

const isRegex = (text: string): boolean => orUndefined(() => new RegExp(text)) !== undefined;

const patterns = z.record(name, name.refine(isRegex, 'expected a regular expression'));

const refusal = keys({
  when: patterns.describe('A regular expression for each parameter. All must match, whatever the case.'),
  unless: patterns.default({}).describe('Likewise. The request is served if any of these matches.'),
  code: name.optional().describe('The value of {code} in the error. Default: as errors.badRequest.'),
  message: name.describe('The value of {message} in the error.'),
});

/** What a client can send. Wherever a parameter is named, "header:Name" and "header:Name:key" name a header. */
export const requestKeys = {
  path: route.describe("The listing's path. A segment such as `{owner}` matches anything."),
  method: z
    .enum(['GET', 'POST'])
    .default('GET')
    .describe('The listing\'s method. In a body, `{"a": {"b": 1}}` is the parameter `a.b`.'),
  body: z.enum(['json', 'form']).default('json').describe('How a POST carries its parameters.'),
  paging: paging.describe('How a client goes from page to page.'),
  limit: keys({
    param: name.default('limit').describe('The parameter for the page size.'),
    default: z.int().positive().optional().describe('The page size when a client names none. The default is 100.'),
    max: z
      .int()
      .positive()
      .max(100_000)
      .optional()
      .describe('The largest page. A larger size is lowered to it. The default is 1000.'),
    total: name.optional().describe('A parameter that caps the whole listing, not a page.'),
    window: z
      .int()
      .positive()
      .optional()
      .describe('The most rows that one query can reach. Past it comes a 400, unless `response.capped` is given.'),
  })
    .prefault({})
    .describe('The size of a page, and of a whole listing.'),
  order: keys({
    by: orderBy
      .optional()
      .describe('The order when a client chooses none. The default is the first that `fields` has.'),
    direction: z.enum(['asc', 'desc']).default('asc').describe('The direction when a client chooses no order.'),
    param: name.optional().describe('The parameter with which a client chooses the order.'),
    choices: z.record(z.string(), orderBy).default({}).describe("The API's name for each order."),
    chosen: z
      .enum(['asc', 'desc'])
      .optional()
      .describe('The direction when a client chooses an order and names no direction. Default: as direction.'),
    descending: z
      .array(z.string())
      .default([])
      .describe('The choices that are descending in themselves, such as "-updated".'),
    ties: z
      .enum(['by-id', 'reversed'])
      .default('by-id')
      .describe(
        "The order of rows with the same time: by id in the listing's direction, or against it. A sort that names the id overrules it.",
      ),
    directionParam: name.optional().describe('The parameter with which a client chooses the direction.'),
    template: json.optional().describe('The value of param, as text or JSON, with {field} and {direction}.'),
    directions: z
      .tuple([z.coerce.string(), z.coerce.string()])
      .default(['asc', 'desc'])
      .describe('The words for ascending and descending.'),
  })
    .prefault({})
    .describe('The order of the rows, and how a client chooses another.'),
  filters: z.array(filter).default([]).describe('Parameters that each test one field.'),
  where: where
    .optional()
    .describe(
      'A parameter that holds a whole condition, with and, or and brackets. Whatever the simulator cannot account for is refused, as is a condition of over 500 values or 32 levels.',
    ),
  select: keys({
    param: name.describe('The parameter that lists the fields to send.'),
    under: name.optional().describe('The object that those fields are in. The rest of the row always comes.'),
    always: z.array(name).default([]).describe('Fields that come unasked.'),
    default: z.array(name).optional().describe('The fields when the parameter is left out. Default: all.'),
    all: oneOrMore(name).prefault('*').describe('The value that asks for every field.'),
  })
    .optional()
    .describe('Lets a client choose the fields.'),
  mask: keys({
    param: name.describe('The parameter that holds the mask, as in "nextPageToken,files(id,owner/name)".'),
    default: name.optional().describe('The mask when the parameter is left out. Default: the whole answer.'),
  })
    .optional()
    .describe('Lets a client choose the members of the whole answer. A page token that it leaves out is not sent.'),
  refuses: z.array(refusal).default([]).describe('Requests that could be served, and that the API answers with a 400.'),
  keywords: z
    .record(name, z.array(name))
    .default({})
    .describe(
      'Splits a statement into parameters. With `{q: [SELECT, FROM, LIMIT]}`, the text after LIMIT in `q` is the parameter `LIMIT`.',
    ),
  aliases: z.record(name, name).default({}).describe('Other names of parameters, as in {other: usual}.'),
  required: z
    .array(name)
    .default([])
    .describe(
      'What each request must have: `name`, with any value but false, or `name=value`. Wherever a parameter is named, `header:Name` is a header and `header:Name:key` a part of one.',
    ),
  send: members.default({}).describe('Parameters that `syncproof sync` sends. The simulator takes any value there.'),
  inQuery: z.array(name).default([]).describe('Parameters of a POST that `syncproof sync` puts in the query string.'),
  ignore: z.array(name).default([]).describe('Parameters to accept and ignore. A final * matches any ending.'),
};
