import { messageOf } from '#shared';
import type { serveHandler } from '#wire/serve.js';
import type { Harness, Outcome, Setup, Tables } from './client.js';

/** A client that runs in this process. */
export interface FunctionClient {
  /** Returning claims to be complete. Throwing claims nothing, and leads to a restart. */
  sync(signal: AbortSignal): unknown;
  read(): Tables | Promise<Tables>;
}

/** Gives a handler a URL, as `serveHandler` does with a loopback port. */
export type Serve = typeof serveHandler;

const STOPPED: Outcome = { complete: false, ended: 'was stopped', log: '' };

async function attempt(client: FunctionClient, signal: AbortSignal): Promise<Outcome> {
  try {
    await client.sync(signal);
    return signal.aborted ? STOPPED : { complete: true, ended: 'returned', log: '' };
  } catch (error) {
    return { complete: false, ended: `threw "${messageOf(error)}"`, log: '' };
  }
}

/** Runs clients that are functions. `make` gives a new one, with nothing stored, for each scenario or trial. */
export function functionHarness(serve: Serve, make: (url: string, setup: Setup) => FunctionClient): Harness {
  return {
    supports: [],
    hookUp: () => 'Have it fetch from the `url` that it is given.',
    async open(setup) {
      const listener = await serve(setup.handler, setup.serve);
      const client = make(listener.url, setup);
      return {
        async attempt(signal) {
          const stopped = new Promise<Outcome>((resolve) => signal.addEventListener('abort', () => resolve(STOPPED)));
          const outcome = await Promise.race([stopped, attempt(client, signal)]);
          if (signal.aborted) listener.hangUp();
          return outcome;
        },
        read: async () => client.read(),
        refused: () => [],
        close: () => listener.close(),
      };
    },
  };
}
