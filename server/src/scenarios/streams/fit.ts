import { hasNames, type StreamSpec } from '#shared';
import type { Shape } from '../../model/shape.js';
import { streamShapeOf } from '../../model/streams/shape.js';
import { ALL_POWERS, type Fit, fitOfShape } from '../fit.js';
import type { Scenario } from '../schema.js';
import { aimedParts, partFor, streamsFor } from './targets.js';

export interface StreamsFit extends Fit {
  /** The streams on which the scenario is as fair as it is on any. The others get its plain inserts alone. */
  playedBy: StreamSpec[];
}

const SETS: Fit['set'][] = ['core', 'weak', 'not-applicable'];

/** A write to a child is also one to its parents, which may shift their pages or be out of a client's sight. */
function unpromisedByParents({ runs }: Scenario, { parent }: Shape): string | undefined {
  const during = runs.some(({ faults }) => faults.some(({ fault }) => fault === 'write'));
  const onlyChildren = runs.slice(1).some(({ writes }) => writes.some(({ stream }) => stream === '(children)'));
  if (parent?.losesPlace && during) return "a write to a child shifts its parents' pages";
  return parent && !parent.findsUpdates && (during || onlyChildren)
    ? 'this API cannot list the parents that changed'
    : undefined;
}

/** The streams that a scenario is about. One that aims at no stream is about them all. */
function subjectsOf(scenario: Scenario, all: StreamSpec[]): StreamSpec[] {
  const aimed = aimedParts(scenario);
  const faults = aimed.filter((it) => 'fault' in it);
  // Children need rows above them, so a write for the top streams alone says nothing of what is being tested.
  const telling = faults.length > 0 ? faults : aimed.filter(({ stream }) => stream !== '(top)');
  return telling.length > 0 ? [...new Set(telling.flatMap((it) => streamsFor(it, all)))] : all;
}

export const needsNames = (scenario: Scenario, all: StreamSpec[]): boolean =>
  !hasNames(all) && aimedParts(scenario).length > 0;

/** Whether a scenario is fair to every correct client of an API. The `kept` streams play it even where it is not. */
export function fitOfApi(
  scenario: Scenario,
  all: StreamSpec[],
  supports = ALL_POWERS,
  kept: string[] = [],
): StreamsFit {
  if (needsNames(scenario, all))
    return { set: 'not-applicable', reason: 'it needs a config with streams', playedBy: [] };
  const subjects = subjectsOf(scenario, all);
  const fits = all.map((spec): Fit & { spec: StreamSpec } => {
    const [part, shape] = [partFor(scenario, spec, all), streamShapeOf(spec, all)];
    const fit = fitOfShape(part, spec.profile, shape, supports);
    const reason = fit.set === 'core' && unpromisedByParents(part, shape);
    return { spec, ...(reason ? { set: 'weak', reason } : fit) };
  });
  const rank = ({ set }: Fit): number => SETS.indexOf(set);
  const [best] = fits.filter(({ spec }) => subjects.includes(spec)).sort((a, b) => rank(a) - rank(b));
  if (!best)
    return { set: 'not-applicable', reason: 'this API has no stream of the kind that it is about', playedBy: [] };
  const plays = (it: Fit & { spec: StreamSpec }): boolean =>
    it.set === 'core' || (it.set === 'weak' && (best.set !== 'core' || kept.includes(it.spec.name)));
  const playedBy = fits.filter(plays).map(({ spec }) => spec);
  return { set: best.set, ...(best.reason && { reason: best.reason }), playedBy };
}
