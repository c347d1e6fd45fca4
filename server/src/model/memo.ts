interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value that a cache has for a key. One that it lacks is made, and kept. */
export function cached<Key, Value>(cache: Cache<Key, NoInfer<Value>>, key: Key, make: (key: Key) => Value): Value {
  const known = cache.get(key);
  if (known !== undefined) return known;
  const value = make(key);
  cache.set(key, value);
  return value;
}

/** Works a value out once for each object, such as a profile, and not for each request. */
export function oncePer<Key extends object, Value>(derive: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => cached(values, key, derive);
}

/** Works a value out again only when the number is another than the last. */
export function remembering<Value>(derive: (key: number) => Value): (key: number) => Value {
  let last: { key: number; value: Value } | undefined;
  return (key) => {
    if (last?.key !== key) last = { key, value: derive(key) };
    return last.value;
  };
}
