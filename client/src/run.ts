import type { Profile } from '#shared';
import type { Budget } from './calls/budget.js';
import { Caller } from './calls/caller.js';
import { baseUrl } from './calls/url.js';
import type { SyncOptions, SyncProgress } from './options.js';
import { byTuple } from './paging/order.js';
import type { Params } from './paging/pager.js';
import type { Transport } from './transport/transport.js';
import { undiciTransport } from './transport/undici.js';

/** What the parts of one sync share. */
export interface Run {
  options: SyncOptions;
  profile: Profile;
  base: URL;
  limit: number;
  /** The user's parameters, and those that switch off the API's default filters. */
  params: Params;
  caller: Caller;
  /** Counts a page. */
  received(rows: number): void;
  progress(): SyncProgress;
}

/** One pool of connections for every sync in the process. */
let defaultTransport: Transport | undefined;

function paramsOf({ filters }: Profile, base: URL, options: SyncOptions): Params {
  const switchedOff = filters.flatMap(({ param, any }) => (any ? [[param, any]] : []));
  return { ...Object.fromEntries([...switchedOff, ...base.searchParams]), ...options.params };
}

export function prepareRun(options: SyncOptions, profile: Profile, budget: Budget): Run {
  const base = baseUrl(options.url);
  const { resultWindow, limit = 100 } = options;
  defaultTransport ??= undiciTransport();
  let pages = 0;
  let count = 0;
  const progress = (): SyncProgress => ({ pages, count, calls: budget.calls, retries: budget.retries });
  return {
    options,
    base,
    profile: resultWindow && profile.paging.tuple ? byTuple(profile) : profile,
    limit: Math.min(limit, profile.limit.max, resultWindow ?? limit),
    params: paramsOf(profile, base, options),
    caller: new Caller(base, profile.auth, options.transport ?? defaultTransport, budget, options),
    progress,
    received(rows) {
      if (rows > 0) pages++;
      count += rows;
      options.onProgress?.(progress());
    },
  };
}
