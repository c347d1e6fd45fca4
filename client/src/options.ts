import { z } from 'zod';
import { type ApiChoice, type Clock, keys, validate } from '#shared';
import type { Store } from './stores/store.js';
import type { Transport } from './transport/transport.js';

export const STRATEGY_NAMES = ['cursor', 'since', 'full', 'changes', 'period'] as const;
export type StrategyName = (typeof STRATEGY_NAMES)[number];

export interface SyncProgress {
  /** Pages that held rows. */
  pages: number;
  /** Rows received: the sum of the pages' lengths. */
  count: number;
  /** Every request sent, retries included. */
  calls: number;
  retries: number;
}

export interface SyncResult extends SyncProgress {
  complete: boolean;
  /** Why an incomplete sync stopped. */
  stopped?: 'calls' | 'time' | 'aborted';
  /** Where the next sync starts, or null where it starts from the top. */
  cursor: string | null;
}

export interface SyncOptions extends ApiChoice {
  /** The base URL. The profile's path is added to it. */
  url: string;
  store: Store;
  /** Default: `cursor` where the API can resume and shows updates, else `since` where it can filter, else `full`. */
  strategy?: StrategyName;
  /** Rows to ask for in a page. Default: 100, or the API's cap if that is lower. */
  limit?: number;
  /** The cursor to start from while the store holds no marker. */
  cursor?: string;
  /** More parameters for the listing, such as a filter. */
  params?: Record<string, string>;
  /** Sent to the origin of `url` and to no other. */
  headers?: Record<string, string>;
  /** Sent as the profile's `auth` says: as a bearer token, unless it names a header. */
  token?: string;
  /** Gives a new token after a 401. `true` asks the profile's `auth.tokenPath` for one. */
  renewToken?: boolean | (() => string | Promise<string>);
  /** Read again this many ticks behind the marker; with the strategy `period`, this many periods. */
  lookback?: number;
  /** The same, for an API whose marker is a time. */
  lookbackMs?: number;
  /** Stop at the tick that was newest when the sync began. */
  bounded?: boolean;
  /** After a 410, list everything again and replace the target. */
  restartExpired?: boolean;
  /** Take a page that repeats for the end of the listing, and not for an error. */
  stopOnRepeat?: boolean;
  /** The API refuses to page past this many rows, so start a fresh query before that. */
  resultWindow?: number;
  /** List until two passes give the same ids. Default: on where an update can shift the pages. */
  relist?: boolean;
  /** The budget of calls, shared by pages and retries. Default: 1,000,000. */
  maxCalls?: number;
  /** The budget of time. Default: six hours. */
  maxMs?: number;
  /** How often one call is tried again. Default: 7. */
  maxRetries?: number;
  transport?: Transport;
  clock?: Clock;
  /** Aborting ends the sync, with `complete: false`. */
  signal?: AbortSignal;
  /** Called after each page. */
  onProgress?: (progress: SyncProgress) => void;
}

const MAX_TIMER_MS = 2 ** 31 - 1;
const isFunction = (value: unknown): boolean => typeof value === 'function';
const unchecked = z.unknown().optional();

const schema = keys({
  url: z.string(),
  store: z.custom((store) => isFunction(Object(store).open), 'expected a store, such as jsonlStore("records.jsonl")'),
  strategy: z.enum(STRATEGY_NAMES).optional(),
  limit: z.int().positive().optional(),
  cursor: z.string().min(1).optional(),
  params: z.record(z.string(), z.string()).optional(),
  headers: unchecked,
  token: z.custom((token) => typeof token === 'string', 'expected text').optional(),
  renewToken: z
    .custom((renew) => typeof renew === 'boolean' || isFunction(renew), 'expected true or a function')
    .optional(),
  lookback: z.int().nonnegative().optional(),
  lookbackMs: z.number().nonnegative().optional(),
  bounded: z.boolean().optional(),
  restartExpired: z.boolean().optional(),
  stopOnRepeat: z.boolean().optional(),
  resultWindow: z.int().positive().optional(),
  relist: z.boolean().optional(),
  maxCalls: z.int().positive().optional(),
  maxMs: z.number().positive().max(MAX_TIMER_MS).optional(),
  maxRetries: z.int().nonnegative().optional(),
  transport: z.custom(isFunction, 'expected a function').optional(),
  onProgress: z.custom(isFunction, 'expected a function').optional(),
  clock: unchecked,
  signal: z.instanceof(AbortSignal).optional(),
  preset: unchecked,
  api: unchecked,
  id: z.string().optional(),
} satisfies Record<keyof SyncOptions, z.ZodType>);

/** A misspelt option would otherwise be ignored, and rows lost with it. */
export function checkOptions(options: SyncOptions): void {
  validate(schema, options, 'sync');
}
