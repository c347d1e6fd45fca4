import { z } from 'zod';
import { isZone, keys, LIMITS } from '#shared';
import { faultSchema } from '../faults/index.js';
import type { WriterPlan } from '../model/writer.js';
import { percent, type Write, writeSchema } from '../model/writes.js';
import { TRAPS, type TrapName } from './traps.js';

const run = keys({
  writes: z.array(writeSchema).default([]).describe('Written before the run, at one tick.'),
  faults: z.array(faultSchema).max(LIMITS.faults).default([]).describe('What happens during the run.'),
});

export const scenarioSchema = keys({
  version: z.literal(1).default(1).describe('The version of this format.'),
  name: z
    .string()
    .regex(/^[\w][\w.-]{0,63}$/, 'expected up to 64 letters, digits, dots, dashes and underscores')
    .describe('Its name, of letters, digits, dots, dashes and underscores.'),
  summary: z.string().default('').describe('What happens.'),
  promise: z
    .string()
    .default('Each write gets a tick above all that were served, and a delete leaves a tombstone.')
    .describe('What the source promises.'),
  weak: z.boolean().default(false).describe('The source promises less than the default API does.'),
  survivors: z.array(z.string()).default([]).describe('For a weak source: the strategies that can survive it.'),
  cure: z.string().default('').describe('What a client must do to pass.'),
  rows: z
    .int()
    .positive()
    .max(LIMITS.versions)
    .default(2400)
    .describe('What shares such as "10%" are shares of. --rows scales every count in proportion.'),
  source: keys({
    pageCap: z
      .union([z.int().positive(), z.literal('below-asked')], { error: 'expected a number or "below-asked"' })
      .optional()
      .describe('The most rows on a page.'),
    awkwardCursors: z.boolean().default(false).describe('Cursors hold +, / and =.'),
    ties: z
      .boolean()
      .default(false)
      .describe('Rows must share ticks, so samples give up their own times if they are many.'),
    resultWindow: z
      .union([z.int().positive(), percent], { error: 'expected a number of rows, or a share such as "40%"' })
      .optional()
      .describe('Paging deeper than this many rows is refused.'),
    silentWindow: z.boolean().default(false).describe('A listing just ends at the result window, with no error.'),
    zone: z
      .string()
      .refine(isZone, 'expected a zone such as America/Los_Angeles')
      .optional()
      .describe('A time that a client sends with no zone is read in this one.'),
    touchesParents: z
      .boolean()
      .default(true)
      .describe("With streams: a write to a child raises its parent's modified time."),
    fullPages: z
      .boolean()
      .default(false)
      .describe('With streams: each that has no parent and no children gets pages of 100 rows, and not of a few.'),
    latePartition: z
      .boolean()
      .default(false)
      .describe('With streams: the last partition gets no row before run 1, and every late one.'),
  })
    .prefault({})
    .describe('How the API behaves throughout.'),
  trap: z
    .enum(Object.keys(TRAPS) as TrapName[])
    .optional()
    .describe('What a page must show before the scenario counts as triggered.'),
  bestEffort: z
    .boolean()
    .default(false)
    .describe('A fault or a write that finds nothing to act on does not make the result inconclusive.'),
  runs: z
    .array(run)
    .min(1)
    .max(LIMITS.runs)
    .describe('Each scheduled sync. A calm one is added if the last has faults.'),
});

/** A scenario as people write it. */
export type ScenarioInput = z.input<typeof scenarioSchema>;
export type Scenario = z.output<typeof scenarioSchema>;

/** Every write of a scenario's runs: those before each, and those that its faults make. */
export function writesOf(runs: Scenario['runs']): Write[] {
  return runs.flatMap(({ writes, faults }) => [
    ...writes,
    ...faults.flatMap((it) => ('writes' in it ? it.writes : [])),
  ]);
}

export function writerPlanOf(scenario: Scenario, rows: number): WriterPlan {
  const mostLate = writesOf(scenario.runs).reduce((most, { late = 0 }) => Math.max(most, late), 0);
  return { rows, scale: rows / scenario.rows, mostLate, needsTies: scenario.source.ties };
}

/** The last run is calm. One is added where the scenario's own last run has faults. */
export function runCount({ runs }: Scenario): number {
  return runs.length + (runs.at(-1)?.faults.length ? 1 : 0);
}
