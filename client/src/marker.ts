import { z } from 'zod';
import { clip, InputError, parseJson, validate } from '#shared';
import type { StrategyName } from './options.js';

const VERSION = 1;

const placeSchema = z.object({
  /** The source's own marker. */
  cursor: z.string().optional(),
  /** The sort value and id of the furthest row. */
  last: z.tuple([z.string(), z.string()]).optional(),
  /** Every row up to this time or period is held. */
  since: z.string().optional(),
  /** The newest time or period seen, which may be ahead of `since`. */
  newest: z.string().optional(),
});

/** How far a strategy has come. Empty at the start. */
export type Place = z.output<typeof placeSchema>;

/** A marker is right for one strategy on one listing. The origin is no part of that: a source may move. */
export interface Owner {
  strategy: StrategyName;
  listing: string;
}

export function writeMarker(owner: Owner, place: Place): string {
  return JSON.stringify({ version: VERSION, ...owner, ...place });
}

/** Parses something that a store keeps, of a format that has only `version` so far. */
export function readVersioned(text: string, version: number, name: string): unknown {
  const again = 'To start again from the top, remove the output.';
  let stored: { version?: unknown };
  try {
    stored = Object(parseJson(text));
  } catch (cause) {
    throw new InputError('bad-marker', `${name} is damaged: it is not JSON. ${again}`, { cause });
  }
  if (stored.version === version) return stored;
  const problem = `${name} has version ${clip(String(stored.version))}, and this syncproof reads version ${version}.`;
  throw new InputError('unknown-version', `${problem} Upgrade syncproof. ${again}`);
}

export function readMarker(text: string, owner: Owner): Place {
  const name = 'The stored marker';
  const schema = placeSchema.extend({ strategy: z.string(), listing: z.string() });
  const { strategy, listing, ...place } = validate(schema, readVersioned(text, VERSION, name), name);
  const refuse = (problem: string): never => {
    throw new InputError('foreign-marker', `${name} belongs to ${problem}. Keep to that, or sync into a new output.`);
  };
  if (strategy !== owner.strategy) refuse(`the strategy ${clip(strategy)}, not ${owner.strategy}`);
  if (listing !== owner.listing) refuse(`the listing ${clip(listing, 200)}, not ${clip(owner.listing, 200)}`);
  return place;
}
