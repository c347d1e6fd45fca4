// What the CDK adds to Jinja. A time is its seconds since 1970 and a duration its seconds, so that they can be added.
import { createHash } from 'node:crypto';
import { Duration } from 'luxon';
import { compareIds, DAY } from '#shared';
import { strftime, strptime } from './times.js';

type Value = string | number;
/** Arguments by name come last, as one map. */
type Argument = Value | Map<string, { value: Value }> | undefined;

const textOf = (argument: Argument, name: string): string | undefined =>
  (argument instanceof Map ? argument.get(name)?.value : argument)?.toString();

function secondsOf(time: Value, format?: string): number {
  const ms = typeof time === 'number' && !format ? time * 1000 : strptime(String(time), format);
  if (ms === undefined) throw new Error(`"${time}" is not a time`);
  return ms / 1000;
}

const regexOf = (python: string, flags = ''): RegExp => new RegExp(python.replaceAll('(?P<', '(?<'), flags);

export function macrosAt(now: number) {
  const today = (): string => strftime(now, '%Y-%m-%d');
  return {
    now_utc: () => now / 1000,
    today_utc: today,
    today_with_timezone: today,
    timestamp: (time: Value) => secondsOf(time),
    str_to_datetime: (time: Value) => secondsOf(time),
    duration: (text: string) => Duration.fromISO(text).as('seconds'),
    day_delta: (days: number, format: Argument) =>
      strftime(now + days * DAY, textOf(format, 'format') ?? '%Y-%m-%dT%H:%M:%S.%f%z'),
    format_datetime: (time: Value, format: Argument, input: Argument = format instanceof Map ? format : undefined) =>
      strftime(1000 * secondsOf(time, textOf(input, 'input_format')), textOf(format, 'format') ?? ''),
    max: (...values: Value[]) => values.sort(compareIds).at(-1),
    min: (...values: Value[]) => values.sort(compareIds)[0],
    sanitize_url: (text: Value) => encodeURIComponent(text),
    generate_uuid: () => '00000000-0000-4000-8000-000000000000',
  };
}

/** Filters, and methods of times. Each takes what stands before it as its first argument. */
export const FILTERS = {
  regex_search: (text: string, regex: string) => regexOf(regex).exec(text.toString())?.[1] ?? '',
  regex_replace: (text: string, regex: string, by: string) =>
    text.replace(regexOf(regex, 'g'), by.replace(/\\(\d)/g, '$$$1')),
  base64encode: (text: string) => Buffer.from(text).toString('base64'),
  base64decode: (text: string) => Buffer.from(text, 'base64').toString(),
  hash: (value: Value, type = 'md5') => createHash(type).update(String(value)).digest('hex'),
  urlencode: (text: Value) => encodeURIComponent(text),
  strftime: (time: Value, format: string) => strftime(1000 * secondsOf(time), format),
  isoformat: (time: Value) => strftime(1000 * secondsOf(time), '%Y-%m-%dT%H:%M:%S+00:00'),
  timestamp: (time: Value) => secondsOf(time),
  // Jinja has it as a filter of a list, and Python as a method of the separator.
  join(a: Value | { value: Value }[], b: Value | { value: Value }[] = '') {
    const [items, separator] = Array.isArray(a) ? [a, b] : [b, a];
    return Array.isArray(items) ? items.map(({ value }) => value).join(String(separator)) : '';
  },
  lower: (value: Value) => String(value).toLowerCase(),
};
