import { InvalidArgumentError, Option } from 'commander';
import { DAY, formatCount } from '#shared';

/** Parses a flag's value as a whole number in a range. */
export function integer(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${formatCount(max)}`;
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Parses `30`, `30s`, `500ms`, `2m` or `1h` into milliseconds. A bare number is seconds. */
export function duration(text: string): number {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)?$/.exec(text) ?? [];
  const ms = Number(amount) * (UNIT_MS[unit] ?? 0);
  if (ms > 0 && ms <= 20 * DAY) return ms;
  throw new InvalidArgumentError('Give a time above 0 and up to 20 days, such as 30 (seconds), 500ms or 2m.');
}

/** Collects a flag that may be repeated. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function streamOption(): Option {
  return new Option('--stream <name>', 'select only this stream of the catalog or the output (repeatable)').argParser(
    repeated,
  );
}

/** Parses `--upstream`. */
export function baseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.search) return url.href;
  throw new InvalidArgumentError('Give an http or https base URL with no query, such as https://api.example.com/v1.');
}
