import type { HttpMessage } from '#shared';
import type { Exchange } from '../messages/exchange.js';
import { placeholdersIn, splitAtPlaceholders, withPlainPlaceholders } from '../redaction/placeholders.js';

const textOf = ({ headers, body }: HttpMessage, url = ''): string =>
  withPlainPlaceholders(`${url} ${JSON.stringify(headers)} ${body.toString('latin1')}`);

/**
 * Two requests may differ only in redacted values that the client brought itself, such as a key for each tenant.
 * A replay cannot tell which is which, so the user is told while the recording can still be made another way.
 */
export function lookalikeWarning(exchanges: Exchange[]): string[] {
  const first = new Map<string, { number: number; placeholders: string[]; answer: Buffer }>();
  let issued: Set<string> | undefined;
  for (const [i, { request, response }] of exchanges.entries()) {
    if (!response || response.status >= 300) continue;
    const text = textOf(request, `${request.method} ${request.url}`);
    const placeholders = placeholdersIn(text);
    const key = String(splitAtPlaceholders(text).filter((_, at) => at % 2 === 0));
    const twin = first.get(key);
    if (!twin) first.set(key, { number: i + 1, placeholders, answer: response.body });
    const differing = placeholders.filter((one, at) => twin && one !== twin.placeholders[at]);
    if (!twin || differing.length === 0 || twin.answer.equals(response.body)) continue;
    issued ??= new Set(exchanges.flatMap((one) => (one.response ? placeholdersIn(textOf(one.response)) : [])));
    if (differing.some((one) => issued?.has(one))) continue;
    return [
      `Exchanges ${twin.number} and ${i + 1} differ only in a redacted value, so a replay answers them in recorded order. If the order can change, make a recording for each.`,
    ];
  }
  return [];
}
