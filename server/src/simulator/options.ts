import { z } from 'zod';
import {
  type Clock,
  hasNames,
  InputError,
  isRow,
  keys,
  LIMITS,
  ofStream,
  type Row,
  resolveStreams,
  type StreamSpec,
  type StreamsChoice,
  streamSchema,
  streamsOf,
  validate,
} from '#shared';
import { type FaultInput, type FaultSpec, faultSchema } from '../faults/index.js';
import { checkFilterFields } from '../model/filter-fields.js';
import { checkIds, idOf } from '../model/given.js';
import { withTimesOf } from '../model/spelling.js';
import { resolveScenario } from '../scenarios/index.js';
import type { ScenarioInput } from '../scenarios/schema.js';
import { aimedParts, streamsFor } from '../scenarios/streams/targets.js';
import { atFullSize } from './streams/full-size.js';
import type { Staging } from './streams/plan.js';
import { scaled } from './streams/scaled.js';

export interface SourceOptions extends StreamsChoice {
  /** A built-in scenario's name, or a whole scenario. Default: `baseline`. */
  scenario?: string | ScenarioInput;
  /** Drives the choice of rows to change and of calls to drop. Default: 1. */
  seed?: number;
  /** Scales the scenario to this many rows. */
  rows?: number;
  /** Your own rows. With no `scenario` and no `rows` they are served exactly; otherwise they are samples to grow. */
  data?: Row[];
  /** Faults on top of the scenario's, in every run. */
  faults?: FaultInput[];
  /** With `streams`: judges only these, and puts no fault on the others. */
  select?: string[];
  /** The time for `Date`, `Retry-After` and limit windows. Default: real time. */
  clock?: Clock;
  /** With `streams`: these get the scenario even where their API promises too little for it. */
  playedBy?: string[];
}

/** The options that are plain data, so that the control API can take them too. */
export const sourceOptionsSchema = keys({
  scenario: z
    .union([z.string(), z.looseObject({})], { error: "expected a scenario's name or a scenario" })
    .optional()
    .describe("A scenario's name, or a whole scenario. The default is baseline."),
  seed: z.int().min(0).default(1).describe('Chooses the rows to change and the calls to drop.'),
  rows: z.int().min(0).max(LIMITS.versions).optional().describe('Scales the scenario to this many rows.'),
  data: z
    .array(z.custom<Row>(isRow, 'expected an object'))
    .max(LIMITS.versions)
    .optional()
    .describe('Your rows. They are served exactly, unless `scenario` or `rows` makes them samples to grow.'),
  faults: z.array(faultSchema).default([]).describe("Faults on top of the scenario's, in every run."),
  preset: z.string().optional().describe('As in the config.'),
  api: z.looseObject({}).optional().describe('As in the config.'),
  id: z.string().min(1).optional().describe('As in the config.'),
  streams: streamsOf(streamSchema).optional().describe("As in the config, but a stream's `data` is its rows."),
  select: z.array(z.string()).min(1).optional().describe('The streams to judge. The others get no fault.'),
});

export interface Plan extends Staging {
  seed: number;
  faults: FaultSpec[];
  select: string[] | undefined;
}

/** The rows of an API that names no streams are those of its one stream. */
function giveData(specs: StreamSpec[], data: Row[], api: SourceOptions['api']): void {
  if (hasNames(specs)) throw new InputError('invalid', 'With streams, give each stream its own data.');
  const [spec] = specs as [StreamSpec];
  checkIds(data, spec);
  if (api) checkFilterFields(api, spec.profile, data, 'source');
  spec.data = data;
}

export function planOf({ clock, playedBy, ...options }: SourceOptions): Plan {
  const { seed, faults, data, rows, select } = validate(sourceOptionsSchema, options, 'source');
  const scenario = resolveScenario(options.scenario ?? 'baseline');
  const specs = resolveStreams(options);
  for (const part of [...aimedParts(scenario), ...(select ?? []).map((stream) => ({ stream }))])
    streamsFor(part, specs);
  if (data) giveData(specs, data, options.api);
  const isExact = options.scenario === undefined && rows === undefined;
  for (const spec of specs) {
    const samples = spec.data?.length ? spec.data : (spec.samples ?? []);
    for (const [index, row] of samples.entries()) idOf(row, spec.profile, ofStream(`Row ${index + 1}`, spec));
    if (!(isExact && spec.data)) spec.profile = withTimesOf(samples, spec.profile);
  }
  const staging = hasNames(specs)
    ? scaled(scenario, specs, { rows, isExact, seed, select, kept: playedBy })
    : atFullSize(scenario, specs[0] as StreamSpec, { rows, isExact });
  return { ...staging, seed, faults, select };
}
