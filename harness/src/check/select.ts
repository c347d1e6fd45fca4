import { trapsOf } from '#server/model/shape.js';
import { resolveScenario, SCENARIO_NAMES } from '#server/scenarios/index.js';
import { fitOfApi, needsNames } from '#server/scenarios/streams/fit.js';
import type { StreamSpec } from '#shared';

/** The built-in scenarios to run when none is named: those that are fair to every correct client of this API. */
export function defaultScenarios(streams: StreamSpec[], all = false): string[] {
  return SCENARIO_NAMES.filter((name) => {
    const scenario = resolveScenario(name);
    if (needsNames(scenario, streams)) return false;
    const isUsual = !scenario.weak || streams.some(({ profile }) => trapsOf(profile).includes(name));
    return all || (isUsual && fitOfApi(scenario, streams).set !== 'weak');
  });
}
