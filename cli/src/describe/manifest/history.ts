import { DAY } from '#shared';

/** A little more than the history that scenarios give a source. */
export const HISTORY = 803 * DAY;

/** The time of the nth sample. The first is where a source's history begins. */
export const sampleTime = (n: number, now: number): number =>
  Math.floor((now - HISTORY) / DAY + 2 + n) * DAY + 34_200_000;
