import { playScenario, type ScenarioResult } from '#harness/check/run-scenario.js';
import { functionHarness } from '#harness/run/function-harness.js';
import type { SourceOptions } from '#server/simulator/options.js';
import { type Clock, movableClock, type Row, SyncproofError } from '#shared';
import { serveHandler } from '#wire/serve.js';
import { type Counts, countsOf, HANG_MS, START } from './counts.js';

export interface DemoClient {
  /** Returning claims to be complete. Throwing leads to a restart. */
  sync(url: string, clock: Clock): Promise<void>;
  rows(): Row[];
}

export interface Played {
  result: ScenarioResult;
  rows: Row[];
  counts: Counts;
}

/** Takes a client through a scenario over loopback HTTP, as `check` does. Waiting only moves a clock. */
export async function play(options: SourceOptions, client: DemoClient): Promise<Played> {
  const clock = movableClock(START);
  const harness = functionHarness(serveHandler, (url) => ({
    sync: () => client.sync(url, clock),
    read: () => new Map([['', { rows: client.rows(), keys: [], kind: 'snapshot' }]]),
  }));
  const result = await playScenario({ ...options, clock }, harness, { timeoutMs: HANG_MS });
  const { findings } = result.report;
  // The figures of a client that never finished would pass for the loss that the demo is about.
  const broken = result.error ?? findings.find(({ kind }) => kind === 'stuck');
  if (broken) throw new SyncproofError('demo-failed', `The demo could not finish. ${broken.message}`);

  const rows = client.rows();
  return { result, rows, counts: countsOf(result, rows) };
}
