import { z } from 'zod';
import { InputError } from './errors.js';
import { stringifyJson } from './json.js';
import { clip } from './words.js';

/** An object that refuses unknown keys, and names the known ones when it does. */
export function keys<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key ${issue.keys.map((key) => `"${clip(key)}"`).join(', ')}. The keys here are: ${Object.keys(shape).join(', ')}`
        : undefined,
  }) as z.ZodObject<Shape, z.core.$strict>;
}

function describe(issue: z.core.$ZodIssue): string {
  const place = issue.path.length > 0 ? `${z.core.toDotPath(issue.path)}: ` : '';
  const problem = issue.message.replace(/^Invalid (input|option): /, '').replace(/, received \w+$/, '');
  if (issue.code === 'unrecognized_keys' || issue.code === 'custom') return place + problem;
  const input =
    issue.code === 'invalid_union' && issue.discriminator ? Object(issue.input)[issue.discriminator] : issue.input;
  return `${place}${problem}, but ${input === undefined ? 'it is missing' : `got ${clip(stringifyJson(input))}`}`;
}

/** Checks `value`, or says in which file (`origin`), at which key, what was found and what the choices are. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, origin: string): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 5).map((issue) => `${origin}: ${describe(issue)}.`);
  throw new InputError('invalid', problems.join('\n'));
}
