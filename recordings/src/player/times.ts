// Times inside the values of a request, and whether one can have been read from the clock.
import { DAY, parseTime } from '#shared';

/** When a client can have read its clock for a request: from its start until it sent that. */
export type Window = [from: number, to: number];

const ISO = String.raw`\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+ -]\d\d:?\d\d)?)?`;
const COMPACT = String.raw`(?<![\d.])20\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:T?[0-2]\d[0-5]\d[0-5]\dZ?)?(?!\d)`;
const HTTP_DATE = String.raw`\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT`;
/** Seconds since 1970, or thousandths of them, millionths or billionths, from 2001 to 2065. */
const EPOCH = String.raw`(?<![\d.])[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?(?!\d)`;
const TIME = new RegExp(`${ISO}|${COMPACT}|${HTTP_DATE}|${EPOCH}`, 'g');

const MINUTE_MS = 60_000;
const UNITS_MS = [DAY, 60 * MINUTE_MS, 15 * MINUTE_MS, 5 * MINUTE_MS, MINUTE_MS, 10_000, 5000, 1000];

export const timesIn = (text: string): string[] => text.match(TIME) ?? [];

export const replaceTimes = (text: string, replace: (time: string) => string): string => text.replace(TIME, replace);

export function instantOf(time: string): number {
  if (time.endsWith('GMT')) return Date.parse(time);
  const [, y, m, d, h = '00', min = '00', s = '00'] =
    /^(20\d\d)(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)Z?)?$/.exec(time) ?? [];
  if (y) return Date.parse(`${y}-${m}-${d}T${h}:${min}:${s}Z`);
  if (/^[\d.]+$/.test(time)) return Math.floor(Number(time) * 10 ** (13 - time.replace(/\..*/, '').length));
  // A plus sign that was not encoded reads as a space.
  return parseTime(time.replaceAll('/', '-').replace(/(?<=:\d\d(?:\.\d+)?) /, '+'), 'iso') ?? Number.NaN;
}

/** How far the client may have rounded its clock down to get this time. */
export function roundingOf(instant: number): number {
  if (instant % DAY === 0 && new Date(instant).getUTCDate() === 1) return 31 * DAY;
  return UNITS_MS.find((unit) => instant % unit === 0) ?? 1;
}

/** How far ahead of the clock a time stands, at least and at most. For "30 days ago" it is the same in each attempt. */
export function leadOf(instant: number, [from, to]: Window): Window {
  return [instant - to, instant - from + roundingOf(instant)];
}

export const overlap = (a: Window, b: Window): boolean => a[0] <= b[1] && b[0] <= a[1];

/** Whether the time that has passed between two requests explains how far a value has moved. */
export function clockExplains(earlier: number, later: number, [from]: Window, [, to]: Window): boolean {
  const unit = Math.min(roundingOf(earlier), roundingOf(later));
  // A rounded time moves only when the clock passes a boundary. In any zone, one of hours is also one of quarters.
  const boundary = Math.min(unit, 15 * MINUTE_MS);
  const hasTicked = unit <= MINUTE_MS || Math.floor(to / boundary) > Math.floor(from / boundary);
  return hasTicked && later >= earlier && later - earlier <= to - from + unit;
}
