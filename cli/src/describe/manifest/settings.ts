// Made-up settings that fit a manifest's spec, and with which its streams read every row.
import RandExp from 'randexp';
import { DAY, getPath, isRow, type Json, orUndefined, type Row, withPath } from '#shared';
import { listOf, partsOf, rowOf, rowsOf, textsOf } from './components.js';
import { boundNamed } from './cursor.js';
import { HISTORY } from './history.js';
import { copyOf, dotted, readsOf } from './jinja.js';
import { LeftOut } from './left-out.js';
import { strftime } from './times.js';

const TIME_FORMATS = ['T%H:%M:%SZ', '', 'T%H:%M:%S.%_msZ', 'T%H:%M:%S.%fZ', ' %H:%M:%S', 'T%H:%M:%S', 'T%H:%M:%S+00:00']
  .map((time) => `%Y-%m-%d${time}`)
  .concat('%Y%m%d', '%Y/%m/%d', '%d/%m/%Y', '%d-%m-%Y', '%s');
/** A setting that only these use can be left out, and the request is then the plainer. */
const OPTIONAL_USES = ['request_parameters', 'request_body_json', 'record_filter', 'end_datetime', 'transformations'];
const SMALL_PAGE = 20;

/** What the streams do with the settings, each named by its path. */
interface Uses {
  needed: Set<string>;
  /** Those that are the start of an address. */
  urls: Set<string>;
  timeFormats: Map<string, string>;
  now: number;
}

/** A template that cannot be parsed leaves its own stream out, later. */
function settingsIn(text: Json | undefined, read = readsOf): string[] {
  try {
    return read(text, 'config').map(dotted);
  } catch (error) {
    if (error instanceof LeftOut) return [];
    throw error;
  }
}

function usesOf(streams: Row[], now: number): Uses {
  const parts = [...partsOf(streams)];
  const addresses = parts.flatMap((it) => [it.url_base, it.url, it.token_refresh_endpoint]).map(String);
  const starts = addresses.filter((it) => !it.includes('://')).flatMap((it) => /^\s*\{\{.*?\}\}/.exec(it)?.[0] ?? []);
  const copied = (text: Json | undefined): string[][] => [copyOf(text, 'config') ?? []].filter((it) => it.length > 0);
  const formats = parts.flatMap((cursor) =>
    [cursor.start_datetime, cursor.end_datetime].flatMap((bound) => {
      const { datetime = bound, datetime_format: format = cursor.datetime_format } = rowOf(bound);
      const isAsGiven = !/format_datetime|timestamp|split/.test(String(datetime));
      const names = settingsIn(datetime, isAsGiven ? readsOf : copied);
      return typeof format === 'string' ? names.map((name): [string, string] => [name, format]) : [];
    }),
  );
  // Without its setting, such a start would follow the clock and leave the older rows out.
  const movingStarts = parts
    .flatMap((it) => Object.entries(rowOf(it.request_parameters)))
    .filter(([name, text]) => boundNamed(name) === 'start' && /day_delta|now_utc|today_utc/.test(String(text)))
    .map(([, text]) => text);
  return {
    needed: new Set([...textsOf(streams, OPTIONAL_USES), ...movingStarts].flatMap((text) => settingsIn(text))),
    urls: new Set(starts.flatMap((text) => settingsIn(text))),
    timeFormats: new Map(formats.toReversed()),
    now,
  };
}

/** Undefined where it is one that only Python reads. */
function patternIn({ pattern }: Row): RegExp | undefined {
  return typeof pattern === 'string' ? orUndefined(() => new RegExp(pattern)) : undefined;
}

function textsFor(path: string, schema: Row, uses: Uses): Json[] {
  const given = [...listOf(schema.default), ...listOf(schema.examples)];
  const format = uses.timeFormats.get(path);
  if (format || /^date/.test(String(schema.format)) || /(^|[._])(date(time)?|since)($|_)|Date$/.test(path)) {
    const isEnd = /(^|[._])(end|until|to)($|[_A-Z])/.test(path);
    const day = Math.floor((uses.now + (isEnd ? 365 * DAY : -HISTORY)) / DAY) * DAY;
    const formats = [format ?? [], schema.format === 'date' ? '%Y-%m-%d' : [], TIME_FORMATS].flat();
    return [...formats.map((it) => strftime(day, it)), ...given];
  }
  if (uses.urls.has(path)) return ['https://api.example.test', ...given];
  if (/(^|[._])(host(name)?|domain|url)/.test(path))
    return [...listOf(schema.default), 'example', 'api.example.test', ...given];
  return [...listOf(schema.default), /mail/.test(path) ? 'user@example.com' : 'example', '1', ...given];
}

function textFor(path: string, schema: Row, uses: Uses): string {
  const pattern = patternIn(schema);
  const [least, most] = [Number(schema.minLength ?? 1), Number(schema.maxLength ?? 200)];
  const texts = textsFor(path, schema, uses).map((it) => String(it).padEnd(Math.min(least, 200), '1'));
  const fitting = texts.find((text) => text !== '' && text.length <= most && (pattern?.test(text) ?? true));
  if (fitting || !pattern) return fitting ?? 'x';
  return Object.assign(new RandExp(pattern), { randInt: (from: number, to: number) => Math.min(from + 1, to) }).gen();
}

function valueFor(path: string, schema: Row, uses: Uses): Json {
  const [choice] = rowsOf(schema.oneOf ?? schema.anyOf);
  if (choice) return valueFor(path, { type: schema.type ?? null, ...choice }, uses);
  if (schema.const !== undefined) return schema.const;
  if (Array.isArray(schema.enum)) return schema.default ?? schema.enum[0] ?? null;
  const type = listOf(schema.type).find((it) => it !== 'null') ?? (schema.properties ? 'object' : 'string');
  if (type === 'object') return membersFor(path, schema, uses);
  if (type === 'boolean') return schema.default ?? false;
  if (type === 'array') {
    return listOf(schema.default).length > 0 ? listOf(schema.default) : [valueFor(path, rowOf(schema.items), uses)];
  }
  if (type !== 'integer' && type !== 'number') return textFor(path, schema, uses);
  const wanted = /page_?size|per_?page/i.test(path) ? SMALL_PAGE : Number(schema.default ?? SMALL_PAGE);
  return Math.min(Math.max(wanted, Number(schema.minimum ?? wanted)), Number(schema.maximum ?? Infinity));
}

function membersFor(above: string, { properties, required }: Row, uses: Uses): Row {
  const members = Object.entries(rowOf(properties)).flatMap(([name, member]) => {
    const [path, schema] = [above ? `${above}.${name}` : name, rowOf(member)];
    const isUsed = [...uses.needed].some((it) => it === path || it.startsWith(`${path}.`));
    const isWanted = listOf(required).includes(name) || schema.const !== undefined || isUsed;
    if (isWanted) return [[name, valueFor(path, schema, uses)]];
    // The platform fills in defaults.
    return schema.default == null ? [] : [[name, schema.default]];
  });
  return Object.fromEntries(members);
}

export function madeUpSettings(spec: Json | undefined, streams: Row[], now: number): Row {
  const uses = usesOf(streams, now);
  let settings = membersFor('', rowOf(spec), uses);
  const fill = (path: string, value: Json): void => {
    if (path && !path.includes('*') && getPath(settings, path) === undefined)
      settings = withPath(settings, path, value);
  };
  for (const { authenticator_selection_path: path, authenticators } of partsOf(streams)) {
    if (path && isRow(authenticators)) fill(dotted(listOf(path)), Object.keys(authenticators)[0] ?? null);
  }
  // With no spec, the templates show which settings there are.
  const unspecified = spec ? [] : [...uses.needed].sort((a, b) => b.length - a.length);
  for (const path of unspecified) fill(path, textFor(path, {}, uses));
  return settings;
}
