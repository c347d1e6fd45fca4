import type { Recording } from '../messages/exchange.js';
import type { DetailKind } from './details.js';
import { ExchangeWalker } from './exchange-walker.js';
import type { RedactionOptions } from './names.js';
import { Placeholders } from './placeholders.js';
import { redactor } from './redactor.js';
import { Replacer } from './replacer.js';
import { scanForTokens } from './scanner.js';
import { type Secret, SecretFinder } from './secret-finder.js';
import { standInsFor } from './stand-ins.js';
import { type Suspect, Suspects } from './suspects.js';

export interface Redaction {
  recording: Recording;
  /** What was replaced, once for each distinct value. */
  redacted: Secret[];
  suspects: Suspect[];
  /** The names in `redact` that nothing has. */
  unseenNames: string[];
  /** The places in `redactValues`, from 0, of the values that are nowhere. */
  unseenValues: number[];
}

/** What is redacted already, where exchanges are added to a recording. */
export interface Redacted {
  /** How many of the first exchanges. */
  count: number;
  /** The placeholders that some real values have in them. */
  placeholders?: Map<string, string>;
}

/** Two passes, so that a value is also replaced where it occurs before the field that gives it away. */
export function redact(recording: Recording, options: RedactionOptions, older: Redacted = { count: 0 }): Redaction {
  const finder = new SecretFinder(options, new Placeholders(older.placeholders));
  const details = (): [string, DetailKind][] =>
    [...finder.secrets].flatMap(([value, { detail }]) => (detail ? [[value, detail]] : []));
  for (const exchange of recording.exchanges.slice(0, older.count)) finder.read(exchange);
  const taken = details().map(([value]) => value);
  for (const exchange of recording.exchanges.slice(older.count)) finder.read(exchange);
  for (const secret of redactor.known()) finder.known(secret);
  for (const { request, response } of recording.exchanges) {
    const text = `${request.url}\n${request.body.toString('latin1')}\n${response?.body.toString('latin1')}`;
    for (const value of scanForTokens(text)) finder.known({ value, where: "a vendor's token" });
  }
  for (const value of taken) finder.secrets.delete(value);
  const suspects = new Suspects();
  const replacer = new Replacer(finder, { suspects, standIns: standInsFor(details(), taken) });
  const walker = new ExchangeWalker(replacer);
  const exchanges = recording.exchanges.map((exchange, i) => {
    suspects.exchange = i + 1;
    return walker.exchange(exchange);
  });
  return {
    recording: { ...recording, upstream: walker.base(recording.upstream), exchanges },
    redacted: [...replacer.replaced].flatMap((value) => finder.secrets.get(value) ?? []),
    suspects: suspects.list(),
    unseenNames: finder.names.unseen(),
    unseenValues: finder.given.flatMap((value, i) => (replacer.replaced.has(value) ? [] : i)),
  };
}
