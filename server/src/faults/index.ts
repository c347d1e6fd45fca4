import { z } from 'zod';
import { keys } from '#shared';
import { bad200 } from './bad-200.js';
import { blockOutput } from './block-output.js';
import { deleteParent } from './delete-parent.js';
import { drop } from './drop.js';
import { emptyPage } from './empty-page.js';
import { error } from './error.js';
import { expireCursors } from './expire-cursors.js';
import { expireToken } from './expire-token.js';
import { failListing } from './fail-listing.js';
import type { Fault, WireEffect } from './fault.js';
import { fillDisk } from './fill-disk.js';
import { hold } from './hold.js';
import { kill } from './kill.js';
import { movingCursor } from './moving-cursor.js';
import { outage } from './outage.js';
import { outageBehindBookmark } from './outage-behind-bookmark.js';
import { rateLimit } from './rate-limit.js';
import { repeatLastPage } from './repeat-last-page.js';
import { repeatRows } from './repeat-rows.js';
import { reshuffleTies } from './reshuffle-ties.js';
import { shortPage } from './short-page.js';
import { splitCharacters } from './split-characters.js';
import { stall } from './stall.js';
import { throttle } from './throttle.js';
import { type Trigger, triggerShape } from './trigger.js';
import { truncate } from './truncate.js';
import { write } from './write.js';
import { writeBehind } from './write-behind.js';

const REGISTRY = {
  drop,
  truncate,
  stall,
  hold,
  'split-characters': splitCharacters,
  error,
  'bad-200': bad200,
  outage,
  'rate-limit': rateLimit,
  throttle,
  'short-page': shortPage,
  'empty-page': emptyPage,
  'repeat-rows': repeatRows,
  'reshuffle-ties': reshuffleTies,
  'repeat-last-page': repeatLastPage,
  'expire-cursors': expireCursors,
  'moving-cursor': movingCursor,
  'expire-token': expireToken,
  write,
  kill,
  'block-output': blockOutput,
  'fill-disk': fillDisk,
  'fail-listing': failListing,
  'write-behind': writeBehind,
  'delete-parent': deleteParent,
  'outage-behind-bookmark': outageBehindBookmark,
};

type Name = keyof typeof REGISTRY;
type Settings<N extends Name> =
  (typeof REGISTRY)[N] extends Fault<infer S> ? z.ZodObject<S & { fault: z.ZodLiteral<N> }> : never;

/** A fault with its settings and its trigger, as people write it. */
export type FaultInput = { [N in Name]: z.input<Settings<N>> }[Name] & Trigger;
export type FaultSpec = { [N in Name]: z.output<Settings<N>> }[Name] & Trigger;

/** A fault that needs to know nothing of pages, with its settings. */
export type WireFaultInput = {
  [N in Name]: ReturnType<(typeof REGISTRY)[N]['create']> extends WireEffect ? z.input<Settings<N>> : never;
}[Name];

export const FAULTS = REGISTRY as Record<Name, Fault>;

/** The faults that acted on a request, from its entry in the journal. */
export function faultsOf({ fault }: { fault: string | null }): Fault[] {
  return fault?.split('+').flatMap((name) => FAULTS[name as Name] ?? []) ?? [];
}

const [first, ...rest] = Object.entries(FAULTS).map(([name, { settings, standing, summary }]) =>
  keys({ fault: z.literal(name), ...settings, ...(standing ? {} : triggerShape) }).describe(summary),
);

export const faultSchema = z
  .discriminatedUnion('fault', [first as z.ZodObject, ...rest], {
    error: `expected one of ${Object.keys(FAULTS).join(', ')}`,
  })
  .refine(
    (spec) => ['at', 'request', 'every', 'rate'].filter((key) => Object(spec)[key] !== undefined).length <= 1,
    'give at most one of at, request, every and rate',
  ) as unknown as z.ZodType<FaultSpec, FaultInput>;

export function wireEffect(input: WireFaultInput): WireEffect {
  return FAULTS[input.fault].create(faultSchema.parse(input)) as WireEffect;
}
