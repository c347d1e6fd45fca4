import {
  isNumeric,
  isRow,
  type Json,
  orUndefined,
  parseJson,
  parseTime,
  type Row,
  type TimeFormat,
  withoutPath,
  withPath,
} from '#shared';

export function jsonIn(body: Buffer): Json | undefined {
  return orUndefined(() => parseJson(new TextDecoder().decode(body), { keepSpelling: true }));
}

/** As `withPath`. Undefined takes the member away, and with it any object that is left empty. */
export function withMember(row: Row, path: string, value: Json | undefined): Row {
  return value === undefined ? withoutPath(row, path) : withPath(row, path, value);
}

/** Each value that is not an object, by its path. A list counts as one value. */
export function leavesOf(value: Json, prefix = ''): [string, Json][] {
  if (!isRow(value)) return [[prefix, value]];
  return Object.entries(value).flatMap(([key, child]) => {
    if (key === '') return [];
    const step = key.startsWith('@') && prefix === '' ? key : key.replaceAll('.', '\\.');
    return leavesOf(child, prefix === '' ? step : `${prefix}.${step}`);
  });
}

/** The paths in a row, the shallowest first. */
export function pathsOf(row: Row | undefined): string[] {
  const paths = leavesOf(row ?? {}).map(([path]) => path);
  return paths.sort((a, b) => a.split('.').length - b.split('.').length);
}

/** A quick test of each form comes first, since most values are no times. */
const SPELLED: [RegExp, TimeFormat][] = [
  [/^\d{4}-/, 'iso'],
  [/^\w{3}, .* GMT$/, 'http'],
  [/^\w{3}, .* [+-]\d{4}$/, 'rfc2822'],
  [/^\d{4}\/\d\d\/\d\d \d\d:\d\d$/, 'yyyy/MM/dd HH:mm'],
  [/^\/Date\(\d+\)\/$/, '/Date({ms})/'],
  [/^\/Date\(\d+\+0000\)\/$/, '/Date({ms}+0000)/'],
];

/** Epoch times are told by size: 1973 to 2286 in seconds, or the same in milliseconds. */
export function timeFormatOf(value: Json | undefined): TimeFormat | undefined {
  const named = SPELLED.find(([shape, format]) => shape.test(String(value)) && parseTime(value, format) !== undefined);
  if (named) return named[1];
  const digits = typeof value === 'string' || isNumeric(value) ? /^\d+(?=\.\d+$|$)/.exec(String(value))?.[0].length : 0;
  return digits === 9 || digits === 10 ? 'epoch-s' : digits === 12 || digits === 13 ? 'epoch-ms' : undefined;
}

/** Whether a segment of a path names a row, and is no word or version. */
export const looksLikeId = (segment: string): boolean =>
  /\d/.test(segment) && !/^(v?\d+\.\d+|v\d+\w*|\d{4}-\d\d)$/i.test(segment);
