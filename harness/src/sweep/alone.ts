// Trials side by side may starve each other, want the same lock, or share a checkpoint outside their folders.
import { inconclusive, type Judge, type Judged } from './judge.js';

/** A kill after an answer hits another instant each time. */
const TIMED_TRIES = 3;

const isTimed = ({ trial }: Judged): boolean => trial.fault.isTimed === true;
const isDoubtful = ({ outcome, conduct, isUnseen }: Judged): boolean =>
  outcome === 'fail' || (outcome === 'inconclusive' && !conduct?.miss && conduct?.refused.length === 0 && !isUnseen);

async function retry(first: Judged, judge: Judge): Promise<Judged> {
  let again = await judge.judge(first.trial);
  for (let tries = 1; isTimed(first) && again.outcome === 'pass' && tries < TIMED_TRIES; tries++) {
    again = await judge.judge(first.trial);
  }
  if (again.outcome !== 'pass' || first.differences.length === 0) return again;
  const reason = 'Its rows were wrong beside other trials, but not when it ran alone.';
  const settle = 'If trials share a file outside {dir}, move it there or give --jobs 1.';
  return inconclusive(again, { reason, settle });
}

/** Runs doubtful trials again, one at a time. If the first of a sort ends as it did before, it speaks for the rest. */
export async function confirmAlone(results: Judged[], judge: Judge): Promise<Judged[]> {
  const sortOf = ({ outcome, conduct }: Judged): string => (conduct?.stuck ? 'stuck' : outcome);
  const doubtful = results.filter(isDoubtful).sort((a, b) => Number(isTimed(a)) - Number(isTimed(b)));
  const settled = new Map<Judged, Judged>();
  const confirmed = new Set<string>();
  let interfered = false;
  for (const first of doubtful) {
    if (!interfered && confirmed.has(sortOf(first))) continue;
    const again = await retry(first, judge);
    settled.set(first, again);
    if (sortOf(again) === sortOf(first)) confirmed.add(sortOf(first));
    else interfered ||= !isTimed(first);
  }
  return results.map((result) => settled.get(result) ?? result);
}
