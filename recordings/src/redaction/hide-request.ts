import type { HttpRequest } from '#shared';
import { ExchangeWalker } from './exchange-walker.js';
import { redactor } from './redactor.js';
import { Replacer } from './replacer.js';
import { SecretFinder } from './secret-finder.js';

export const HIDDEN = '(hidden)';

/** Gives a way to hide the credentials of requests that a message compares. A placeholder there would mislead. */
export function credentialHider(): (requests: HttpRequest[]) => HttpRequest[] {
  const known = redactor.known();
  const mask = (value: string, kind: string): string => (kind === 'email' || kind === 'value' ? value : HIDDEN);
  return (requests) => {
    const exchanges = requests.map((request) => ({ request, failure: '' }));
    const finder = new SecretFinder();
    for (const exchange of exchanges) finder.read(exchange);
    for (const secret of known) finder.known(secret);
    const walker = new ExchangeWalker(new Replacer(finder, { mask }));
    return exchanges.map((exchange) => walker.exchange(exchange).request);
  };
}
