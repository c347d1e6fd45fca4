import { isRow, type Json, type Row } from './json.js';

/** `user.login` is two keys. `a\.b` is one, and so is an annotation such as `@odata.nextLink`. */
function keysOf(path: string): string[] {
  if (path.startsWith('@') || !path.includes('.')) return [path];
  return path.split(/(?<!\\)\./).map((key) => key.replaceAll('\\.', '.'));
}

export function getPath(from: Json | undefined, path: string): Json | undefined {
  let value = from;
  for (const key of keysOf(path)) value = isRow(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  return value;
}

/** A copy of `row` with `value` at `path`. The original is left alone, so rows can share their parts. */
export function withPath(row: Row, path: string, value: Json): Row {
  const put = (into: Json | undefined, [key, ...rest]: string[]): Json => {
    if (key === undefined) return value;
    const parent = isRow(into) ? into : {};
    return { ...parent, [key]: put(parent[key], rest) };
  };
  return put(row, keysOf(path)) as Row;
}
