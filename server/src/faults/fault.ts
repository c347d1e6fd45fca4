import type { z } from 'zod';
import type { Id, Profile } from '#shared';
import type { Delivery, Reply } from '#wire/handler.js';
import type { Refusal } from '#wire/refusal.js';
import type { Quota } from '../handler/quota.js';
import type { Page } from '../model/page.js';
import type { Query } from '../model/query.js';
import type { Shape } from '../model/shape.js';
import type { Write } from '../model/writes.js';

/** What only the runner of a client can do to it. */
export interface Supervisor {
  kill?(afterMs: number): void;
  blockOutput?(): void;
  fillDisk?(room: number): void;
  /** Says that an answer is held back. The signal aborts once the client has no deadline left that could pass. */
  hold?(): AbortSignal | undefined;
}

/** One listing of a source with `streams`. */
export type Target = Pick<Write, 'stream' | 'partition'>;

/** What a fault may know of the stream that was called. */
export interface CalledStream {
  /** Empty in a source that has no `streams`. */
  readonly name: string;
  readonly profile: Profile;
  readonly log: { readonly length: number };
  pageFor(query: Query): Page;
  /** The share of the run's new rows that the client will have been given with this page. */
  progressWith(page: Page): number;
  /** Whether the client has read the whole stream with this page. */
  endsWith(page: Page): boolean;
  /** The listings that the client has yet to read in this attempt, besides this page's. */
  unreadBeside(page: Page): Target[];
  /** For a listing of children: whether this attempt has been given a newer row than their topmost parent, in its listing. */
  hasNewerParent(listing: Query['partition']): boolean;
  /** A row of this page that has children, and after which a client that stops would lose more. */
  deletableParentOn(page: Page): Id | undefined;
}

/** Any request on its way through a fault that needs to know nothing of pages. A fault acts by changing it. */
export interface WireCall {
  readonly now: number;
  /** Sent in place of the answer. */
  instead?: Refusal | Reply;
  /** Sends the answer's envelope without its records. */
  withoutRecords?: boolean;
  /** Known only in a simulation. */
  page?: Page;
  quota?: Quota;
  delivery?: Delivery;
  retryAt?: number;
  /** The client is about to be killed, so another kill must wait for the next attempt. */
  killPending?: boolean;
  readonly supervisor: Supervisor;
  /** Applies `effect` to every later request of this attempt. */
  linger(effect: WireEffect): void;
}

/** A request for a page. */
export interface Call extends WireCall {
  page: Page;
  /** Applied once the page is made, before it is sent. */
  readonly writes: Write[];
  /** Applied after those, at the next tick. */
  readonly laterWrites: Write[];
  readonly stream: CalledStream;
  /** The page's rows as they would be sent. */
  bytes(): Buffer[];
  linger(effect: Effect): void;
  /** Applies `effect` to every later request, also in later attempts and runs. */
  persist(effect: Effect): void;
  expire(what: 'cursors' | 'token'): void;
}

/** Returns false where this request gave the fault nothing to act on. */
export type Effect = (call: Call) => boolean;
export type WireEffect = (call: WireCall) => boolean;

export interface Fault<Settings extends z.ZodRawShape = z.ZodRawShape, Made extends Effect = Effect> {
  summary: string;
  /** Completes "Request 5 …", for a fault that fails a request in a way that its status does not show. */
  failure?: string;
  /** For a fault that keeps a row off a page which arrives whole: a sentence on how, and on the sign that it gave. */
  hidRow?(request: number, row: string): string;
  settings: Settings;
  /** A standing fault acts on every request, with no trigger. */
  standing?: boolean;
  needs?: keyof Supervisor;
  /** Why an API of this shape cannot have the fault, if it cannot. */
  notApplicableBecause?(shape: Shape): string | false;
  /** Why an API of this shape has it only if it promises less than most, if that is so. */
  weakBecause?(shape: Shape): string | false;
  create(settings: z.output<z.ZodObject<Settings>>, addedByHand?: boolean): Made;
}

export const defineFault = <Settings extends z.ZodRawShape>(fault: Fault<Settings>): Fault<Settings> => fault;

/** A fault that fits any handler, so that a sweep can put it on a real API's answers. */
export const defineWireFault = <Settings extends z.ZodRawShape>(
  fault: Fault<Settings, WireEffect>,
): Fault<Settings, WireEffect> => fault;

/** Whether the client will be left without this call's page. */
export function hasFailed({
  instead,
  withoutRecords,
  delivery,
}: Pick<Call, 'instead' | 'withoutRecords' | 'delivery'>): boolean {
  return Boolean(instead || withoutRecords || (delivery && delivery.kind !== 'split-characters'));
}
