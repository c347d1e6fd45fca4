import { once } from 'node:events';
import { type ApiChoice, type Clock, messageOf, movableClock, type Row, resolveApi } from '#shared';
import type { ScenarioInput } from '../scenarios/schema.js';
import type { Report, ScenarioReport } from '../verdict/report.js';
import type { Harness, Outcome } from './client.js';
import { type RunRules, runScenario } from './run-scenario.js';
import { defaultScenarios } from './select.js';

/** What a sync function is given on each attempt. `rows` and `state` are kept between the runs of a scenario. */
export interface SyncContext {
  url: string;
  /** What the client holds, by id. This is what is judged. */
  rows: Map<unknown, object>;
  /** For the client's marker, or anything else that it would save. */
  state: Record<string, unknown>;
  /** Sleeping on it moves the source's time, and takes none. */
  clock: Clock;
  /** Aborts when the attempt is stopped. */
  signal: AbortSignal;
}

/** Returning claims to be complete. Throwing claims nothing, and leads to a restart. */
export type SyncFunction = (context: SyncContext) => unknown;

export interface CheckOptions extends ApiChoice, RunRules {
  /** Names or whole scenarios. Default: the core ones, or with `all` every one. */
  scenarios?: (string | ScenarioInput)[];
  all?: boolean;
  seed?: number;
  rows?: number;
  /** Sample rows, which the scenarios grow. */
  data?: Row[];
}

function functionHarness(sync: SyncFunction, clock: Clock): Harness {
  return {
    able: [],
    async open(_source, url) {
      const rows = new Map<unknown, object>();
      const state = {};
      const run = async (signal: AbortSignal): Promise<Outcome> => {
        try {
          await sync({ url, rows, state, clock, signal });
          return { complete: !signal.aborted, ended: 'returned', log: '' };
        } catch (error) {
          return { complete: false, ended: `threw "${messageOf(error)}"`, log: '' };
        }
      };
      const stopped: Outcome = { complete: false, ended: 'was stopped', log: '' };
      return {
        attempt: (signal) => Promise.race([run(signal), once(signal, 'abort').then(() => stopped)]),
        read: async () => ({ rows: [...rows.values()] as Row[], kind: 'snapshot' }),
        close: async () => {},
      };
    },
  };
}

/** Checks a JavaScript sync function against the catalogue, in this process. */
export async function checkSync(sync: SyncFunction, options: CheckOptions = {}): Promise<Report> {
  const { preset, api, id, data, rows, seed = 1 } = options;
  const scenarios: ScenarioReport[] = [];
  for (const scenario of options.scenarios ?? defaultScenarios(resolveApi(options).profile, options.all)) {
    const clock = movableClock();
    const source = { preset, api, id, data, rows, seed, scenario, clock };
    scenarios.push((await runScenario(source, functionHarness(sync, clock), options)).report);
  }
  return { version: 1, seed, scenarios };
}
