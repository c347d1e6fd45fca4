import { sourceSetup } from '#harness/check/run-scenario.js';
import type { ProcessHarness } from '#harness/run/process-harness.js';
import { Source } from '#server/source/source.js';
import { warn } from '#shared';
import type { CheckSettings } from './settings.js';

const DISCOVERY_MS = 60_000;

/** Asks a tap or a source for its catalog, against a simulation with no faults. */
export async function discover(
  harness: ProcessHarness,
  { source: options, rules }: CheckSettings,
  signal: AbortSignal,
): Promise<void> {
  let source: Source | undefined;
  const setUp = () => {
    source = new Source({ ...options, scenario: 'baseline' });
    return sourceSetup(source, signal);
  };
  await harness.discover(setUp, rules.timeoutMs ?? DISCOVERY_MS).finally(() => {
    // Many taps probe for streams and expect some refusals, so those matter only where no catalog came.
    const { method, url, error } = source?.journal.entries.findLast((entry) => entry.error) ?? {};
    if (error && !harness.connector.hasCatalog) warn(`In discovery, ${method} ${url} was refused: ${error.message}`);
  });
}
