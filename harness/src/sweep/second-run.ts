// A client's second run goes on from its bookmark. That is the code which runs every day, so its calls get faults too.
import type { StepDoubt } from './doubts.js';
import { type FaultFree, type Reference, runFaultFree } from './fault-free.js';
import type { Setting } from './setting.js';
import { pathOf, type Step } from './steps.js';

export interface SecondRun {
  /** Unset where it could not be tried. */
  reference?: Reference;
  doubt?: StepDoubt;
  note?: string;
}

/** `run` is the second run with no fault, and `steps` are its requests. */
export async function secondRunOf(
  setting: Setting,
  first: Reference,
  run: FaultFree,
  steps: Step[],
): Promise<SecondRun> {
  const untried = 'The calls of a second run were not tried';
  const missed = run.served.findIndex(({ miss }) => miss);
  const step = steps[missed];
  if (step) {
    const reason = `${untried}: ${run.served[missed]?.miss?.reason}`;
    // The first run's trials speak for a call that only has another bookmark.
    const isKnown = first.steps.some(({ request }) => pathOf(request) === pathOf(step.request));
    return isKnown
      ? { note: reason }
      : { doubt: { step, reason, settle: 'Sweep against the real API, with --read-only for a POST that only reads.' } };
  }
  if (!run.outcome.complete)
    return { note: `${untried}: started again on its own output, the client ${run.outcome.ended}.` };
  const known = new Set(first.steps.map(({ request }) => request.key()));
  const targets = steps.filter(({ request }) => !known.has(request.key()));
  const baseline = first.baseline.renewed(run.output);
  const second = { ...first, run: 2, before: first.baseline, baseline, steps, askedLater: new Set<never>() };
  // A client that reloads everything runs the same code again, but now has rows that it could remove too early.
  if (targets.length === 0) return { reference: { ...second, targets: steps, isRepeat: true } };

  const { last } = await runFaultFree(setting, 'fault-free', second);
  if (!last.outcome.complete || !baseline.learn(last.output)) {
    const reason = `${untried}: with no fault, it ends with other rows each time.`;
    const settle = 'Name a parameter that varies with --ignore-param, or a field with --ignore-field.';
    return { doubt: { step: targets[0] as Step, reason, settle } };
  }
  return { reference: { ...second, targets } };
}
