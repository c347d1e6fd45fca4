// A failure is reported only once it is ruled out that the API changed under the trial.

import type { Upstream } from './answers/upstream.js';
import { type Reference, runFaultFree } from './fault-free.js';
import { inconclusive, Judge, type Judged } from './judge.js';
import { findTrial } from './plan.js';
import type { Difference } from './rows/baseline.js';
import type { Setting } from './setting.js';
import { isAnswered, stepsOf } from './steps.js';

/** With no fresh answers to be had, rows that are new or changed show that the recording spans a change. */
function fromRecording(result: Judged): Judged {
  const changed = result.differences.some(
    ({ kind, isError, rows }) => isError && kind !== 'missing' && !rows.every(({ emptied }) => emptied),
  );
  const reason = 'The recording answered a recovery with other rows than the reference, so the API may have changed.';
  const settle = 'Sweep against the real API, or record again while it is quiet.';
  return changed ? inconclusive(result, { reason, settle }) : result;
}

/** The errors that both tries have, in rows that the API left alone. */
function lasting(first: Judged, second: Judged, moved: Difference[]): Judged['differences'] {
  const identities = (differences: Difference[], stream: string): Set<string> =>
    new Set(differences.flatMap((it) => (it.stream === stream ? it.rows.map(({ identity }) => identity) : [])));
  return second.differences.flatMap((difference) => {
    const [before, changed] = [identities(first.differences, difference.stream), identities(moved, difference.stream)];
    const rows = difference.rows.filter(({ identity }) => before.has(identity) && !changed.has(identity));
    return difference.isError && rows.length > 0 ? [{ ...difference, rows }] : [];
  });
}

/** Repeats the trials on fresh answers, between two live fault-free attempts that show what changed meanwhile. */
async function repeatLive(setting: Setting, old: Reference, suspects: Judged[]): Promise<Judged[]> {
  const live = (upstream: Upstream): ReturnType<typeof runFaultFree> =>
    runFaultFree(setting, 'first', { ...old, upstream });
  const unconfirmed = (result: Judged, why: string): Judged =>
    inconclusive(result, {
      reason: `Its recovery got answers that the reference never had, and ${why}.`,
      settle: 'Sweep again while the API is quiet.',
    });
  const notLive = (): Judged[] => suspects.map((it) => unconfirmed(it, 'a fresh fault-free attempt failed'));

  const upstream = old.upstream.afresh() as Upstream;
  const { first: start, last: before } = await live(upstream);
  if (!before.outcome.complete) return notLive();
  const baseline = old.baseline.renewed(before.output);
  const answered = [...new Set([start, before])].map(({ served, endedAt }) => ({
    served: served.filter(isAnswered),
    endedAt,
  }));
  const steps = stepsOf(answered).filter((step) => step.run === old.run);
  const judge = new Judge(setting, { ...old, upstream, baseline, steps });
  const run = async (first: Judged): Promise<Judged> => {
    const found = findTrial(first.trial.id, steps);
    if (!found) return unconfirmed(first, 'the client no longer makes this request');
    // The live attempt's pauses include the network's, so the kill keeps its first timing.
    const step = { ...found.step, quietMs: first.trial.step.quietMs };
    return { ...(await judge.judge({ ...found, step })), trial: first.trial };
  };
  const repeated = await setting.runner.all({ stage: 'confirming', cases: suspects, run });
  if (!repeated.some(({ outcome }) => outcome === 'fail')) return repeated;

  const { last: after } = await live(old.upstream.afresh() as Upstream);
  if (!after.outcome.complete) return notLive();
  const moved = baseline.compare(after.output).filter(({ kind }) => kind !== 'duplicated');
  return repeated.map((second, index) => {
    if (second.outcome !== 'fail' || moved.length === 0) return second;
    const first = suspects[index] as Judged;
    if (second.differences.length === 0 && first.differences.length === 0) return second;
    const differences = lasting(first, second, moved);
    return differences.length > 0 ? { ...second, differences } : unconfirmed(second, 'the API keeps changing');
  });
}

/** Once a trial has had an answer that the reference never had, the two may differ only because the API changed. */
export async function confirmChanges(setting: Setting, reference: Reference, results: Judged[]): Promise<Judged[]> {
  const suspects = results.filter(({ outcome, conduct }) => outcome === 'fail' && conduct?.novel.length);
  if (suspects.length === 0) return results;
  const { upstream } = reference;
  const settled = upstream.afresh() ? await repeatLive(setting, reference, suspects) : suspects.map(fromRecording);
  for (const [index, { conduct }] of suspects.entries()) {
    if (settled[index]?.outcome !== 'fail') upstream.distrust(conduct?.novel ?? []);
  }
  return results.map((result) => settled[suspects.indexOf(result)] ?? result);
}
