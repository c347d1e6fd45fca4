import { formatTime, getPath, headerOf, isId, type Json, type Profile } from '#shared';
import type { Stream } from '../../simulator/stream.js';

/** Double quotes work in every shell, so they are used wherever nothing inside them is special. */
function quoted(word: string): string {
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", `'\\''`)}'` : `"${word}"`;
}

/** A value for a required parameter that lets some rows through. */
function anyValue(name: string, { profile, log }: Stream): Json {
  const { filters, paging, fields, time } = profile;
  const filter = filters.find(({ param }) => param === name);
  if (!filter) return name === paging.param && paging.style === 'offset' ? 0 : 1;
  const [first] = log.live();
  const own = first && getPath(log.rowOf(first), filter.field);
  if (![fields.modified, fields.created].includes(filter.field) || filter.op === 'eq') return isId(own) ? own : 1;
  const instant = Date.UTC(filter.op.startsWith('l') ? 2100 : 2000, 0, 1);
  return formatTime(instant, filter.format ?? time.format, time.precision);
}

/** The parameters of a first page of three rows, with the keywords of each statement put together. */
function firstParams(stream: Stream, selected: [string, Json][]): Map<string, Json> {
  const { send, required, limit, keywords } = stream.profile;
  const fixed = required.filter((it) => it.includes('=')).map((it) => it.split(/=(.*)/s, 2) as [string, string]);
  const params = new Map<string, Json>([...Object.entries(send), ...fixed, ...selected]);
  if (limit.param) params.set(limit.param, 3);
  for (const name of required) if (!name.includes('=') && !params.has(name)) params.set(name, anyValue(name, stream));
  for (const [name, words] of Object.entries(keywords)) {
    const parts = words.filter((word) => params.has(word)).map((word) => `${word} ${params.get(word)}`);
    params.set(name, [params.get(name) ?? [], parts].flat().join(' '));
    for (const word of words) params.delete(word);
  }
  return params;
}

/** An argument of a field above the connection is named FIELD.ARGUMENT. */
function queryFor({ graphql, fields }: Profile, params: Map<string, Json>): string {
  const steps = graphql?.connection.split('.') ?? [];
  const called = steps.map((step, index) => {
    const prefix = index < steps.length - 1 ? `${step}.` : '';
    const own = [...params].filter(([name]) => name.startsWith(prefix) && /^\w+$/.test(name.slice(prefix.length)));
    const given = own.map(([name, value]) => `${name.slice(prefix.length)}: ${JSON.stringify(value)}`);
    return given.length > 0 ? `${step}(${given.join(', ')})` : step;
  });
  return `{ ${called.join(' { ')} { nodes { ${fields.id} } }${' }'.repeat(steps.length)}`;
}

/**
 * A command that fetches a stream's first three rows, from a partition or a parent that has some. A configured
 * credential is not given away: TOKEN stands for it.
 */
export function curlLine(stream: Stream, origin: string): string {
  const { profile, log } = stream;
  const { path, method, body, auth, graphql } = profile;
  const [row] = log.live();
  const values = (row ? log.partitions.of(row.n) : log.partitions.fixed[0])?.values ?? {};
  const url =
    origin + path.replace(/\{([^/}]*)\}/g, (_, name) => encodeURIComponent(String(values[name] ?? 'example')));
  const selected = log.spec.selectors.flatMap(({ name, param }): [string, Json][] =>
    param === undefined ? [] : [[param, values[name] ?? 'example']],
  );
  const first = firstParams(stream, selected);
  const params = graphql ? new Map([['query', queryFor(profile, first)]]) : first;
  const words = ['curl'];
  if (auth.type !== 'none' && !auth.optional) {
    words.push('-H', quoted(`${auth.header}: ${auth.type === 'bearer' ? 'Bearer ' : ''}TOKEN`));
  }
  for (const [name, value] of params) {
    const { header, key } = headerOf(name) ?? {};
    if (header && params.delete(name)) words.push('-H', quoted(`${header}: ${key ? `${key}=` : ''}${value}`));
  }
  const pairs = String(
    new URLSearchParams([...params].map(([name, value]) => [name, String(value)] as [string, string])),
  );
  if (method === 'GET') words.push(quoted(pairs ? `${url}?${pairs}` : url));
  else if (body === 'form') words.push('-d', quoted(pairs), quoted(url));
  else {
    const json = JSON.stringify(Object.fromEntries(params));
    words.push('-H', quoted('content-type: application/json'), '-d', quoted(json), quoted(url));
  }
  return words.join(' ');
}
