/** Draws numbers in [0, 1). */
export type Random = () => number;

/** The same key gives the same draws on every platform: all arithmetic is unsigned 32-bit. */
export function seededRandom(key: number): Random {
  let state = Math.imul(key ^ (key >>> 16), 2246822507);
  state = Math.imul(state ^ (state >>> 13), 3266489909);
  state ^= state >>> 16;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
