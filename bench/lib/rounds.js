import { tryPeer } from './peers.js';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function medians(samples) {
  return Object.fromEntries(Object.keys(samples[0]).map((key) => [key, median(samples.map((it) => it[key]))]));
}

/**
 * Measures the contenders in turn, round after round, so that a slow spell of the machine falls on them all.
 * Gives the medians by name. A contender that is only `shown` has no part in a target, so it may fail.
 */
export async function sideBySide(contenders, rounds, measure) {
  const samples = new Map(contenders.map((it) => [it, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [it, own] of samples) {
      if (round >= (it.rounds ?? rounds)) continue;
      const sample = await attempt(it, () => measure(it));
      if (sample) own.push(sample);
      else samples.delete(it);
    }
  }
  return Object.fromEntries([...samples].map(([{ name }, own]) => [name, medians(own)]));
}

export const attempt = ({ name, shown }, work) => (shown ? tryPeer(name, work) : work());
