// The steps that a mutant goes through until one fails. The early ones are parts of the default check, as they are there.
import { check, sweep } from './syncproof.js';

const scenarios = (...names) => names.flatMap((name) => ['--scenario', name]);

export const STEPS = [
  // A mutant that cannot finish with no fault is not counted as caught, so one restart is enough to set it aside.
  { name: 'baseline', run: check, flags: [...scenarios('baseline'), '--max-restarts', '1'] },
  {
    name: 'likely',
    run: check,
    flags: scenarios('bad-200', 'outage', 'refused-mid-listing', 'soft-deletes', 'left-default-filter'),
  },
  {
    name: 'next',
    run: check,
    flags: scenarios('ties-across-runs', 'interrupted-first-load', 'killed-mid-run', 'publish-fails', 'disk-full'),
  },
  { name: 'check', run: check, flags: [], isWhole: true },
  { name: 'sweep', run: sweep, flags: [], isWhole: true },
];

/** What is kept of one step: its exit status, and the scenarios or faults that failed or were inconclusive. */
export async function take(step, client, folder) {
  const { exit, results, printed } = await step.run(client, folder, step.flags);
  const telling = results.filter(({ status }) => status === (exit === 1 ? 'fail' : 'inconclusive'));
  const kinds = telling.flatMap(({ findings }) =>
    findings.filter((it) => it.severity === 'error').map((it) => it.kind),
  );
  const outcome = exit === 0 ? { exit } : { exit, by: telling.map(({ name }) => name), kinds: [...new Set(kinds)] };
  return { outcome, printed };
}
