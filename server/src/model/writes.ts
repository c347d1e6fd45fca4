import { z } from 'zod';
import { type Id, isId, isRow, keys, LIMITS, type Row } from '#shared';

export const percent = z.string().regex(/^(100|\d{1,2}(\.\d+)?)%$/, 'expected a share from 0% to 100%');
const count = z.int().min(0).max(LIMITS.versions);
const amount = z.union([count, percent], { error: 'expected a number of rows, or a share such as "10%"' });
const amountOrAll = z.union([count, percent, z.literal('all')], {
  error: 'expected a number of rows, a share such as "10%", or "all"',
});
const slice = keys({
  from: amount.default(0).describe('How many rows come before the slice.'),
  count: amount.describe('How many rows it has.'),
});

/** Where a write or a fault lands, in a source with `streams`. */
export const targetShape = {
  stream: z
    .string()
    .min(1)
    .optional()
    .describe('Only this stream; or `(top)`, `(parents)` or `(children)` for all of that kind.'),
  partition: z
    .union([z.string(), z.int()])
    .transform(String)
    .optional()
    .describe("Only this partition of the stream, or this parent's children."),
};

const VERBS = ['insert', 'update', 'delete', 'restore', 'put', 'remove', 'release', 'correct'] as const;
const MODIFIERS = {
  ticks: ['insert'],
  spread: ['insert'],
  including: ['insert'],
  time: ['insert', 'update'],
  clear: ['update'],
  leaveFilter: ['update'],
  withhold: ['insert'],
  miswrite: ['insert'],
  hardValues: ['insert'],
  among: ['update', 'delete'],
  hard: ['delete', 'remove'],
  silent: ['update'],
  daysOld: ['update'],
  late: ['insert', 'update', 'put', 'release'],
} as const;

export const writeSchema = keys({
  insert: z
    .union([count, percent, z.enum(['page', 'fill'])], { error: 'expected a number, a share, "page" or "fill"' })
    .optional()
    .describe('Adds rows. "page" is one of the client\'s pages; "fill" rounds the live rows up to whole pages.'),
  update: amountOrAll.optional().describe('Changes rows that the seed picks.'),
  delete: amountOrAll.optional().describe('Deletes rows that the seed picks, leaving tombstones.'),
  restore: amountOrAll.optional().describe('Brings back deleted rows that the seed picks.'),
  put: z
    .array(z.custom<Row>(isRow, 'expected an object'))
    .optional()
    .describe(
      'Adds these rows, or changes the given fields of rows with these ids. A row may set its own modified time, and a new one its created time. One with the deleted mark is a delete.',
    ),
  remove: z.array(z.custom<Id>(isId, 'expected an id')).optional().describe('Deletes these ids.'),
  release: z.literal('withheld').optional().describe('Adds the rows that were withheld.'),
  correct: z.literal('miswritten').optional().describe('Puts right the rows that were miswritten.'),
  ...targetShape,
  ticks: z.int().min(1).max(10_000).optional().describe('Spreads the inserted rows over so many ticks.'),
  spread: z
    .boolean()
    .optional()
    .describe('Before run 1, on the wall clock and where rows show no tick: up to 1,200 times in place of `ticks`.'),
  including: z
    .array(z.iso.datetime())
    .max(1000)
    .optional()
    .describe(
      "Before run 1, on the wall clock: times in the last 800 days that some ticks take. If the client's windows of time leave gaps, the scenario is played again with times in those.",
    ),
  withhold: slice.optional().describe('Keeps a slice of the inserted rows back.'),
  miswrite: slice.optional().describe('Gives a slice of the inserted rows a wrong value.'),
  hardValues: z.boolean().optional().describe('Gives the inserted rows values that clients often damage.'),
  among: z.enum(['served', 'unserved']).optional().describe('During a run: rows behind the page, or ahead of it.'),
  hard: z.boolean().optional().describe('Leaves no tombstone.'),
  silent: z.boolean().optional().describe('Keeps the tick and the modified time.'),
  daysOld: z
    .int()
    .min(0)
    .optional()
    .describe('Picks only from the rows that were created so many days before the day of the newest.'),
  clear: z.boolean().optional().describe('The update empties the fields that some sample has null or empty.'),
  leaveFilter: z
    .boolean()
    .optional()
    .describe("The update takes rows out of the API's default filter, as closing an issue does."),
  time: z
    .enum(['future', 'absent'])
    .optional()
    .describe('The rows show a time over a year ahead, or no modified time.'),
  exact: z.boolean().optional().describe('Its numbers are not scaled by `--rows`.'),
  late: z.int().min(0).optional().describe('Writes so many ticks behind the newest, in place of a new tick.'),
}).superRefine((write, context) => {
  const [verb, ...others] = VERBS.filter((name) => write[name] !== undefined);
  if (!verb || others.length > 0) return context.addIssue(`a write needs exactly one of: ${VERBS.join(', ')}`);
  if (write.clear && write.leaveFilter) context.addIssue('give clear or leaveFilter, not both');
  if (write.time && (write.silent || write.hardValues))
    context.addIssue('time goes with neither silent nor hardValues');
  for (const [modifier, verbs] of Object.entries(MODIFIERS)) {
    if (write[modifier as keyof typeof MODIFIERS] === undefined || verbs.some((name) => name === verb)) continue;
    context.addIssue(`${modifier} goes with ${verbs.join(' or ')}, not with ${verb}`);
  }
});

export type Write = z.output<typeof writeSchema>;
/** A write that a test makes by hand means the numbers that it says. Only a scenario's are scaled. */
export const byHand = (write: Write): Write => ({ exact: true, ...write });

export type WriteInput = z.input<typeof writeSchema>;
export type Amount = z.output<typeof amount>;
