import { z } from 'zod';
import type { Bound } from '#server/model/bound.js';
import { resolveScenario } from '#server/scenarios/index.js';
import type { ScenarioInput } from '#server/scenarios/schema.js';
import type { Source } from '#server/source/source.js';
import { asTables, type StoredForm, storedFormShape } from '#server/verdict/as-rows.js';
import { Known, type KnownFailures, knownFailuresSchema } from '#server/verdict/known-failures.js';
import type { Report, ScenarioReport } from '#server/verdict/report.js';
import {
  type Clock,
  type Given,
  hasNames,
  InputError,
  keys,
  movableClock,
  type Row,
  resolveStreams,
  type StreamsChoice,
  systemClock,
  validate,
} from '#shared';
import { serveHandler } from '#wire/serve.js';
import { CaseRunner } from '../run/cases.js';
import type { Harness, Tables } from '../run/client.js';
import { functionHarness } from '../run/function-harness.js';
import type { RunRules } from '../run/scheduler.js';
import { playScenario, runScenario, type ScenarioResult } from './run-scenario.js';
import { defaultScenarios } from './select.js';

// biome-ignore lint/suspicious/noExplicitAny: code that takes a `Map<string, Row>` must be able to take this one.
type AnyId = any;

/** What a sync function is given on each attempt. `rows` and `state` are kept between the runs of a scenario. */
export interface SyncContext<Stored extends object = object> {
  url: string;
  /** What the client holds, by id. This is what is judged. */
  rows: Map<AnyId, Stored>;
  /** With `streams`: what the client holds of each, in place of `rows`. */
  streams?: Record<string, Map<AnyId, Stored>>;
  /** For the client's marker, or anything else that it would save. */
  state: Record<string, unknown>;
  /** Sleeping on it moves the source's time, and takes none. */
  clock: Clock;
  /** Aborts when the attempt is stopped. */
  signal: AbortSignal;
}

/** Returning claims to be complete. Throwing claims nothing, and leads to a restart. */
export type SyncFunction<Stored extends object = object> = (context: SyncContext<Stored>) => unknown;

/** `streams` is always handed in. It is optional only for those who make a context of their own. */
type CheckedFunction<Stored extends object = object> = (context: Required<SyncContext<Stored>>) => unknown;

export interface CheckOptions<Stored extends object = object>
  extends StreamsChoice,
    StoredForm<Stored>,
    Omit<RunRules, 'leftOut'> {
  /** Names or whole scenarios. Default: the core ones, or with `all` every one. */
  scenarios?: (string | ScenarioInput)[];
  all?: boolean;
  seed?: number;
  rows?: number;
  /** Sample rows, which the scenarios grow. */
  data?: Row[];
  /** With `streams`: judges only these. */
  select?: string[];
  /** Failures and inconclusive results to accept, as in the config. */
  knownFailures?: KnownFailures;
}

/** Checked where the source is made. */
const any = z.unknown().optional();
const flag = z.boolean().optional();
const milliseconds = z
  .number('expected a number of milliseconds')
  .positive()
  .or(z.literal(Number.POSITIVE_INFINITY))
  .optional();
/** A wrong option would otherwise run the wrong scenarios, or judge them by the wrong rules, in silence. */
const optionsSchema = keys({
  scenarios: z.array(z.unknown()).min(1, 'expected at least one, or nothing would be tested').optional(),
  all: flag,
  seed: any,
  rows: z.int().positive().optional(),
  data: any,
  preset: any,
  api: any,
  id: any,
  streams: any,
  select: any,
  ...storedFormShape,
  knownFailures: knownFailuresSchema.optional(),
  timeoutMs: milliseconds,
  patienceMs: milliseconds,
  maxRestarts: z.int().min(0).optional(),
  eventually: flag,
  strict: flag,
  allFields: flag,
  deletes: z.enum(['fail', 'warn']).optional(),
  signal: z.instanceof(AbortSignal).optional(),
} satisfies Record<keyof CheckOptions, unknown>);

function harnessOf(sync: CheckedFunction, clock: Clock, form: StoredForm): Harness {
  return functionHarness(serveHandler, (url, { streams: specs = [] }) => {
    const rows = new Map<unknown, object>();
    const named = hasNames(specs) ? specs : [];
    const streams = Object.fromEntries(named.map(({ name }) => [name, new Map<unknown, object>()]));
    const state = {};
    const read = (): Tables => {
      const tables = asTables(hasNames(specs) ? streams : rows, specs, 'snapshot', form);
      return new Map([...tables].map(([name, table]) => [name, { ...table, keys: [] }]));
    };
    return { sync: (signal) => sync({ url, rows, streams, state, clock, signal }), read };
  });
}

/** Whether a request named a time that no row has, as one read from a clock. */
function askedByClock({ journal, streams }: Source): boolean {
  const times = new Set(
    streams.flatMap(({ log }) => log.versions).flatMap(({ stamp, born }) => [stamp.time, born.time]),
  );
  const isForeign = ({ subject, value, unit }: Bound): boolean =>
    (subject === 'modified' || subject === 'created') && !times.has(value * unit);
  return journal.entries.some(({ query }) => query?.bounds.some(isForeign));
}

/** They would stand still for the source too. Those of vitest, Jest and Sinon all carry their clock. */
function refuseFakeTimers(): void {
  if (![setTimeout, setInterval, Date].some((it) => 'clock' in it)) return;
  const cure = 'Call vi.useRealTimers() first. To skip waits, have the client sleep on the `clock` that it is given.';
  throw new InputError('fake-timers', `checkSync cannot run under fake timers. ${cure}`);
}

/** Checks a JavaScript sync function against the catalogue, in this process. */
export async function checkSync<Stored extends object = object>(
  sync: CheckedFunction<Stored>,
  given: Given<Omit<CheckOptions, keyof StoredForm>> & StoredForm<NoInfer<Stored>> = {},
): Promise<Report> {
  const options = given as CheckOptions;
  validate(
    z.custom((it) => typeof it === 'function', 'expected a function to check'),
    sync,
    'checkSync',
  );
  validate(optionsSchema, options, 'checkSync');
  refuseFakeTimers();
  const { preset, api, id, streams, select, data, rows, seed = 1 } = options;
  const chosen = options.scenarios ?? defaultScenarios(resolveStreams(options), options.all);
  const runner = new CaseRunner(options);
  const known = new Known(options.knownFailures, { select });
  const rules = { ...options, leftOut: known.leftOut, signal: runner.signal };
  const run = async (scenario: ScenarioInput): Promise<ScenarioReport> => {
    const runOn = (clock: Clock): Promise<ScenarioResult> =>
      runScenario({ preset, api, id, streams, select, data, rows, seed, scenario, clock }, (each) =>
        playScenario(each, harnessOf(sync as CheckedFunction, clock, options), rules),
      );
    const quick = await runOn(movableClock());
    // The client is not to blame for what the test says of it.
    if (quick.error && ['bad-mapping', 'unknown-stream', 'invalid'].includes(quick.error.code)) throw quick.error;
    // A moved clock is ahead of `Date.now()`, which would misjudge a client that reads the time there.
    const needsRealTime = quick.source.timeline.wall && askedByClock(quick.source);
    return known.apply((needsRealTime ? await runOn(systemClock) : quick).report);
  };
  // A misspelt name is refused before any scenario has run.
  const scenarios = await runner.all({ stage: 'scenarios', cases: chosen.map(resolveScenario), run });
  return { version: 1, seed, scenarios };
}
