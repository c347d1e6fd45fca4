import { isRow, type Json, type Row } from './json.js';

/** `user.login` is two keys. `a\.b` is one, and so is an annotation such as `@odata.nextLink`. */
function keysOf(path: string): string[] {
  if (path.startsWith('@') || !path.includes('.')) return [path];
  return path.split(/(?<!\\)\./).map((key) => key.replaceAll('\\.', '.'));
}

const isOneKey = (path: string): boolean => !path.includes('.') && path !== '__proto__';

export function getPath(from: Json | undefined, path: string): Json | undefined {
  if (isOneKey(path)) return memberOf(from, path);
  return keysOf(path).reduce(memberOf, from);
}

/** `links[rel=next]` is the item of the list `links` whose `rel` is `next`. */
function choiceIn(key: string): { list: string; member: string; wanted: string } | undefined {
  const [, list, member = '', wanted = ''] = (key.endsWith(']') && /^([^[]+)\[([^=]+)=(.+)\]$/.exec(key)) || [];
  return list ? { list, member, wanted } : undefined;
}

function memberOf(value: Json | undefined, key: string): Json | undefined {
  if (!isRow(value)) return undefined;
  if (Object.hasOwn(value, key)) return value[key];
  const choice = choiceIn(key);
  const items = choice && value[choice.list];
  if (!choice || !Array.isArray(items)) return undefined;
  return items.find((item) => isRow(item) && item[choice.member] === choice.wanted);
}

function put(into: Json | undefined, [key, ...rest]: string[], value: Json): Json {
  if (key === undefined) return value;
  const parent = isRow(into) ? into : {};
  const choice = rest.length > 0 && choiceIn(key);
  if (!choice) return { ...parent, [key]: put(parent[key], rest, value) };
  const old = memberOf(parent, key);
  const others = [parent[choice.list] ?? []].flat().filter((item) => item !== old);
  return { ...parent, [choice.list]: [...others, put(old ?? { [choice.member]: choice.wanted }, rest, value)] };
}

/** A copy of `row` with `value` at `path`. The original is left alone, so rows can share their parts. */
export function withPath(row: Row, path: string, value: Json): Row {
  return put(row, keysOf(path), value) as Row;
}

/** As `withPath`, for a row that the caller has just made: where it can, it changes that row and copies nothing. */
export function intoPath(fresh: Row, path: string, value: Json): Row {
  if (!isOneKey(path)) return withPath(fresh, path, value);
  fresh[path] = value;
  return fresh;
}

/** A copy of `row` without the member at `path`, and without any object that is left empty by that. */
export function withoutPath(row: Row, path: string): Row {
  const without = (from: Row, [key = '', ...below]: string[]): Row => {
    const { [key]: value, ...rest } = from;
    if (below.length === 0) return rest;
    if (!isRow(value)) return from;
    const inner = without(value, below);
    return Object.keys(inner).length > 0 ? { ...from, [key]: inner } : rest;
  };
  return without(row, keysOf(path));
}
