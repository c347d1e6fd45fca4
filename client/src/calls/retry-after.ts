import type { TransportResponse } from '../transport/transport.js';
import { header } from './answer.js';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const MONTH = `(?<month>${MONTHS.join('|')})`;
const TIME = String.raw`(?<time>\d\d:\d\d:\d\d)`;

/** The three forms of RFC 9110. `Date.parse` alone takes `1.5` for a date, and reads the last form as local time. */
const DATE_FORMS = [
  String.raw`^\w{3}, (?<day>\d\d) ${MONTH} (?<year>\d{4}) ${TIME} GMT$`,
  String.raw`^\w{6,9}, (?<day>\d\d)-${MONTH}-(?<year>\d\d) ${TIME} GMT$`,
  String.raw`^\w{3} ${MONTH} (?<day>[ \d]\d) ${TIME} (?<year>\d{4})$`,
].map((form) => new RegExp(form));

function parseHttpDate(text = ''): number | undefined {
  const parts = DATE_FORMS.map((form) => form.exec(text)?.groups).find(Boolean);
  if (!parts) return undefined;
  const { day = '', month = '', year = '', time } = parts;
  const fullYear = year.length === 4 ? year : `${year < '70' ? 20 : 19}${year}`;
  const date = [fullYear, String(MONTHS.indexOf(month) + 1), day.trim()].map((part) => part.padStart(2, '0'));
  const ms = Date.parse(`${date.join('-')}T${time}Z`);
  return Number.isNaN(ms) ? undefined : ms;
}

function seconds(text = ''): number | undefined {
  return /^\d+(\.\d+)?$/.test(text) ? Number(text) * 1000 : undefined;
}

/** How many milliseconds an answer asks the client to wait, by `Retry-After` or else by a used-up rate limit. */
export function askedWait(response: Pick<TransportResponse, 'headers'>, now: number): number | undefined {
  const read = (name: string): string | undefined => header(response, name)?.trim();
  // An instant is measured against the source's own clock, which may differ from ours.
  const until = (instant: number | undefined): number | undefined =>
    instant === undefined ? undefined : Math.max(0, instant - (parseHttpDate(read('date')) ?? now));
  return (
    seconds(read('retry-after')) ??
    until(parseHttpDate(read('retry-after'))) ??
    (read('x-ratelimit-remaining') === '0' ? until(seconds(read('x-ratelimit-reset'))) : undefined) ??
    seconds(/;\s*r=0;\s*t=(\d+)/.exec(read('ratelimit') ?? '')?.[1])
  );
}
