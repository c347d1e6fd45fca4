import type { ScenarioInput } from './schema.js';

/** The scenario with one run, fault or write less, or with one write halved. The boldest cuts come first. */
function* smaller(scenario: ScenarioInput): Generator<ScenarioInput> {
  const { runs } = scenario;
  if (runs.length > 1) {
    for (let at = runs.length - 1; at >= 0; at--) yield { ...scenario, runs: runs.toSpliced(at, 1) };
  }
  for (const [at, { writes = [], faults = [] }] of runs.entries()) {
    const changed = (run: ScenarioInput['runs'][number]): ScenarioInput => ({
      ...scenario,
      runs: runs.with(at, { writes, faults, ...run }),
    });
    for (const index of faults.keys()) yield changed({ faults: faults.toSpliced(index, 1) });
    for (const [index, write] of writes.entries()) {
      yield changed({ writes: writes.toSpliced(index, 1) });
      for (const key of ['insert', 'update', 'delete', 'ticks'] as const) {
        const count = write[key];
        if (typeof count !== 'number' || count < 2) continue;
        yield changed({ writes: writes.with(index, { ...write, [key]: Math.floor(count / 2) }) });
      }
    }
  }
}

/** Cuts a failing scenario down for as long as it still fails, and there is time. */
export async function shrinkScenario(
  failing: ScenarioInput,
  stillFails: (scenario: ScenarioInput) => Promise<boolean>,
  hasTime: () => boolean,
): Promise<ScenarioInput> {
  for (const candidate of smaller(failing)) {
    if (!hasTime()) break;
    if (await stillFails(candidate)) return shrinkScenario(candidate, stillFails, hasTime);
  }
  return failing;
}
