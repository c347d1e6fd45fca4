// Python's formats of times, as the CDK extends them.
import { formatTime, parseTime, type TimeFormat } from '#shared';

const TOKENS = new Map(
  Object.entries({
    Y: 'yyyy',
    y: 'yy',
    m: 'MM',
    d: 'dd',
    H: 'HH',
    I: 'hh',
    M: 'mm',
    S: 'ss',
    p: 'a',
    a: 'EEE',
    A: 'EEEE',
    b: 'MMM',
    B: 'MMMM',
    z: 'ZZZ',
    Z: 'ZZZZ',
    f: "SSS'000'",
    _ms: 'SSS',
  }),
);
const EPOCHS = new Map([
  ['%s', 'epoch-s'],
  ['%s_as_float', 'epoch-s'],
  ['%ms', 'epoch-ms'],
]);

/** The same format as a profile writes it. */
export function patternOf(format: string): TimeFormat {
  const convert = (part: string, code?: string): string => TOKENS.get(code ?? '') ?? part.replace(/[a-z]+/gi, "'$&'");
  // Two quoted texts that touch would be read as one with a quote in it.
  return EPOCHS.get(format) ?? format.replace(/%(_ms|.)|[^%]+/g, convert).replaceAll("''", '');
}

export const strftime = (ms: number, format: string): string => String(formatTime(ms, patternOf(format), 'ms'));

export function strptime(text: string, format?: string): number | undefined {
  return parseTime(text, format ? `${patternOf(format)}|iso` : 'iso');
}
