import { type Given, type Profile, type Row, resolveStreams, type StreamsChoice, systemClock } from '#shared';
import type { Transport } from '#wire/transport/transport.js';
import { Budget } from './calls/budget.js';
import { Caller } from './calls/caller.js';
import { Credentials } from './calls/credentials.js';
import { baseUrl } from './calls/url.js';
import { checkOptions, type SyncOptions, type SyncProgress, type SyncResult } from './options.js';
import { prepareContext, type StrategyContext } from './strategies/context.js';
import { syncStreams } from './streams/index.js';
import { undiciTransport } from './transport/undici.js';

/** One pool of connections for every sync in the process. */
let defaultTransport: Transport | undefined;

async function syncWithin(budget: Budget, options: SyncOptions): Promise<SyncResult> {
  const base = baseUrl(options.url);
  let pages = 0;
  let count = 0;
  const progress = (): SyncProgress => ({ pages, count, calls: budget.calls, retries: budget.retries });
  const received = (rows: number): void => {
    if (rows > 0) pages++;
    count += rows;
    options.onProgress?.(progress());
  };
  // Streams share their credentials, so a token that one of them renews serves the others too.
  const renewed = {};
  const contextOf = (profile: Profile): StrategyContext => {
    const credentials = new Credentials(base, profile.auth, options, renewed);
    defaultTransport ??= undiciTransport();
    const caller = new Caller(credentials, profile.errors, options.transport ?? defaultTransport, budget, options);
    const readAhead = options.store.readAhead ?? false;
    return prepareContext({ base, caller, clock: budget.clock, received, readAhead }, profile, options);
  };
  const { preset, api, id, streams, store } = options;
  const specs = resolveStreams({ preset, api, id, streams });
  const { stopped, cursor } = await syncStreams(specs, store, options, contextOf);
  return { complete: !stopped, ...(stopped && { stopped }), ...progress(), cursor };
}

/**
 * Brings a store up to date with a source. It resolves with `complete: false` when its budget runs out or its signal
 * aborts, and rejects on any other failure. Either way, the next sync loses nothing.
 */
export async function sync<R = Row>(
  given: Omit<SyncOptions<R>, keyof StreamsChoice> & Given<StreamsChoice>,
): Promise<SyncResult> {
  // The row type is the caller's own claim about the API.
  const options = given as SyncOptions;
  checkOptions(options);
  const budget = new Budget(options.clock ?? systemClock, options);
  try {
    return await syncWithin(budget, options);
  } finally {
    budget.release();
  }
}
