import { z } from 'zod';
import { isRow, type Row } from '../json.js';
import type { ApiChoice } from '../presets/index.js';
import { keys } from '../validate.js';

const MAX_STREAMS = 200;
const name = z.string().min(1, 'expected some text');

const parent = keys({
  stream: name.describe('The stream whose rows have these as children.'),
  field: name.optional().describe("The field of a child that holds its parent's key."),
  key: name.optional().describe('The field of a parent that requests name it by. Default: its id.'),
  param: name.optional().describe('The parameter that names the parent, where the path has no {parent}.'),
  nestedAt: name.optional().describe("The field of a parent that holds its children's first page."),
});

/** What a config file and a program both say of a stream. They differ in how they give its rows. */
export const streamShape = {
  api: (
    z.record(z.string(), z.unknown(), 'expected the keys of a profile') as z.ZodType<ApiChoice['api'], ApiChoice['api']>
  )
    .optional()
    .describe('Laid over the common api. A null takes a key away.'),
  id: z
    .union([name, z.array(name).min(1)], 'expected a field or a list of fields')
    .optional()
    .describe('The field that identifies a row, or a list of fields that do so together.'),
  rows: z.int().min(1).max(1_000_000).optional().describe('How many rows the scenarios give it.'),
  partitions: z
    .record(
      name,
      z
        .array(z.union([name, z.int()], 'expected text or a whole number'))
        .min(1)
        .max(1000),
    )
    .optional()
    .describe('Each path segment or parameter that chooses a listing, with its values.'),
  parent: parent.optional().describe('Gives each row of another stream a listing of its own.'),
};

export const streamSchema = keys({
  ...streamShape,
  data: z.array(z.custom<Row>(isRow, 'expected an object')).optional(),
});

export type StreamInput = z.input<typeof streamSchema>;

/** Streams by name. A plain list of names stands for streams that a preset offers. */
export function streamsOf<Stream extends z.ZodType>(
  stream: Stream,
): z.ZodType<Record<string, z.output<Stream>>, Record<string, z.input<Stream>> | string[]> {
  const named = (value: unknown): unknown => {
    if (Array.isArray(value)) return Object.fromEntries(value.map((it) => [it, {}]));
    return isRow(value) ? Object.fromEntries(Object.entries(value).map(([key, it]) => [key, it ?? {}])) : value;
  };
  const streams = z.record(z.string(), stream, 'expected name: stream pairs').superRefine((all, context) => {
    const names = Object.keys(all);
    if (names.length === 0 || names.length > MAX_STREAMS) context.addIssue(`expected 1 to ${MAX_STREAMS} streams`);
    // A stream's name becomes that of a file and of a table.
    for (const key of names.filter((it) => !isStreamName(it))) {
      const message = 'a name is a letter and up to 63 letters, digits, dots, dashes and underscores';
      context.addIssue({ code: 'custom', path: [key], message });
    }
  });
  return z.preprocess(named, streams) as never;
}

export const isStreamName = (name: string): boolean => /^[a-z]\w*([.-]\w+)*$/i.test(name) && name.length <= 64;
