import { z } from 'zod';
import { PRESETS } from '#shared';
import { faultSchema } from '../../faults/index.js';
import type { JournalEntry } from '../../model/journal.js';
import { writeSchema } from '../../model/writes.js';
import { SCENARIO_NAMES } from '../../scenarios/index.js';
import { scenarioSchema } from '../../scenarios/schema.js';
import { sourceOptionsSchema } from '../../simulator/options.js';
import { CAUSE_MEANINGS } from '../../verdict/meanings.js';
import { type Finding, KINDS, type ScenarioReport } from '../../verdict/report.js';

/** Makes the compiler insist on a schema for each member of a type. */
const objectOf = <Type>(shape: Record<keyof Type, z.ZodType>): z.ZodType => z.object(shape);

const count = z.int().min(0);
const id = z.union([z.string(), z.number()]);
const key = z.object({ tick: z.int(), id }).nullable();

const finding = objectOf<Omit<Finding, 'trial' | 'repeat' | 'method' | 'url' | 'label' | 'endpoint' | 'accepted'>>({
  stream: z.string().optional().describe('With `streams`: that of the rows.'),
  partition: z.string().optional().describe('Their partition or their parent, where they have just one.'),
  kind: z.enum(KINDS).describe('What is wrong.'),
  severity: z.enum(['error', 'warning']).describe('Only an error fails, unless the check is strict.'),
  cause: z
    .enum(Object.keys(CAUSE_MEANINGS))
    .nullable()
    .describe('How the rows went wrong. It is null where none fits.'),
  mistake: z.string().nullable().describe("The client's likely mistake, where the journal shows it."),
  run: count.describe('The first run that got them wrong.'),
  request: count.nullable().describe('The request that the message is about, counted from 1 over the whole scenario.'),
  count: count.describe('How many rows or fields are wrong.'),
  ids: z.array(id).describe('The id of each. In a sweep, a row with no id stands as its content.'),
  message: z.string().describe('What the requests show about the first id.'),
  fix: z.string().nullable().describe('The cure, where the evidence shows one.'),
  fields: z.array(z.string()).optional().describe('The fields that never arrive.'),
  recovered: z
    .object({
      run: count.describe('The run after which they were right again.'),
      count: count.describe('How many were.'),
    })
    .optional()
    .describe('How many of the rows a later run put right.'),
});

/** What is sent comes from the schemas that the server checks it with. */
const SCHEMAS = {
  SourceOptions: sourceOptionsSchema.extend({
    scenario: z
      .union([z.enum(SCENARIO_NAMES), scenarioSchema])
      .optional()
      .describe("A scenario's name, or a whole scenario. The default is baseline."),
    preset: z.enum(Object.keys(PRESETS)).optional().describe('As in the config.'),
  }),
  Scenario: scenarioSchema,
  Fault: faultSchema,
  Faults: z.union([faultSchema, z.array(faultSchema)]),
  Write: writeSchema,
  Writes: z.union([writeSchema, z.array(writeSchema)]),
  ClockMove: z.strictObject({ ms: z.number().min(0) }),
  Row: z.looseObject({}),
  Change: z.object({
    seq: count,
    op: z.enum(['insert', 'update', 'delete']),
    id,
    record: z.looseObject({}).nullable(),
  }),
  Source: z.object({ id: z.string(), url: z.string().describe('Its base URL.'), runs: count }),
  Run: z.object({ run: count }),
  Attempt: z.object({ run: count, attempt: count }),
  Head: z.object({ head_tick: z.int() }),
  JournalEntry: objectOf<JournalEntry>({
    request: count.describe('Its number, from 1.'),
    run: count.describe('The scheduled sync that made it.'),
    attempt: count.describe('The start of the client within that run.'),
    time: z.number().describe('Milliseconds since the epoch.'),
    method: z.string().describe('The method.'),
    url: z.string().describe('The path and the parameters, less the values of ignored ones.'),
    status: z.int().nullable().describe('Null where the connection was reset before any answer.'),
    fault: z.string().nullable().describe('The faults applied, joined by +.'),
    error: z
      .object({ code: z.string(), message: z.string() })
      .nullable()
      .describe('The code and the message of an error.'),
    delivered: z.boolean().describe('Whether the page arrived whole.'),
    rows: count.describe('How many rows were on the page.'),
    versions: z.array(z.array(count).length(2)).describe('The first and last seq of each run of versions on the page.'),
    first: key.describe('The tick and id of the first row.'),
    last: key.describe('Those of the last.'),
    hasMore: z.boolean().describe('Whether more pages followed.'),
    stream: z.string().optional().describe('With `streams`: the one that was asked for.'),
    partition: z.string().optional().describe('Its partition, or the parent whose children were asked for.'),
    logLength: count.describe('How many writes the source had made by then.'),
  }),
  Finding: finding,
  Verdict: objectOf<Omit<ScenarioReport, 'trials'>>({
    notSynced: z
      .array(z.string())
      .optional()
      .describe('The streams that the client never asked for and has no output for.'),
    name: z.string().describe("The scenario's name, or in a sweep the fault's."),
    status: z
      .enum(['pass', 'fail', 'inconclusive', 'expected-fail', 'not-triggered', 'not-applicable'])
      .describe('The result.'),
    reason: z.string().optional().describe('Why it is neither a plain pass nor a plain failure.'),
    runs: count.describe('How many runs it had, or in a sweep how many trials.'),
    restarts: count.optional().describe('How often the client was started again within a run.'),
    requests: count.describe('How many requests the client made.'),
    transported: count.describe('The rows on pages that arrived whole. It is 0 in a sweep.'),
    findings: z.array(finding).describe('One for each kind, cause and run, errors first.'),
    doubts: z
      .array(
        z.object({
          reason: z.string().describe('What was not seen.'),
          settle: z.string().describe('What would settle it.'),
          stream: z.string().optional().describe('The stream that it is about.'),
        }),
      )
      .optional()
      .describe('What could not be seen, and what would settle it.'),
    notCompared: z.array(z.string()).describe('The fields that were not compared.'),
    notes: z.array(z.string()).describe('Remarks that change no verdict.'),
    repeat: z.string().optional().describe('The command that repeats it.'),
  }),
  Problem: z
    .object({ type: z.string(), title: z.string(), status: z.int(), code: z.string(), detail: z.string() })
    .describe('RFC 9457. The code is stable.'),
};

export type SchemaName = keyof typeof SCHEMAS;

const uriOf = (name: string): string => `#/components/schemas/${name}`;

export const ref = (name: SchemaName): { $ref: string } => ({ $ref: uriOf(name) });

export const PROBLEM = {
  description: 'A refusal, with its cause.',
  content: { 'application/problem+json': { schema: ref('Problem') } },
};

export function componentSchemas(): Record<string, object> {
  const registry = z.registry<{ id: string }>();
  for (const [name, schema] of Object.entries(SCHEMAS)) registry.add(schema, { id: name });
  const { schemas } = z.toJSONSchema(registry, { io: 'input', unrepresentable: 'any', uri: uriOf });
  return Object.fromEntries(Object.entries(schemas).map(([name, { $id, $schema, ...schema }]) => [name, schema]));
}
