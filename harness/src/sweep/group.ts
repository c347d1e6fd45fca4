// One client meets a fault on many endpoints. Only a pass is taken from that: each doubt is tried again with one fault.
import { groupBy } from '#shared';
import { differencesIn } from './fault-free.js';
import { type Judge, type Judged, passUnless } from './judge.js';
import type { Trial } from './plan.js';
import { blamed, type Call, type Reaction, reactionTo } from './reaction.js';
import { hasError } from './rows/baseline.js';
import type { Step } from './steps.js';
import { type Conduct, playTrials } from './trial-run.js';
import { whyUnseen } from './unseen.js';

export interface Progress {
  judged: Judged[];
  /** What is still to be run: groups, and trials alone. */
  again: Trial[][];
}

export const eachAlone = (trials: Trial[]): Trial[][] => trials.map((trial) => [trial]);

/** Whether the restart after this fault skipped a page that a later one read, which would have mended a loss. */
function mayBeMended({ step }: Trial, { attempt }: Reaction, calls: Call[], steps: Step[]): boolean {
  const earlier = steps.filter(({ endpoint, number }) => endpoint === step.endpoint && number <= step.number);
  const keys = new Set(earlier.map(({ request }) => request.key()));
  const own = calls.filter((call) => call.delivered && keys.has(call.key));
  const asked = new Set(own.filter((call) => call.attempt === attempt + 1).map(({ key }) => key));
  return own.some((call) => call.attempt > attempt + 1 && !asked.has(call.key));
}

/** Whether the client went back over pages that it had, this endpoint's among them, after it had met a later fault. */
function isRereadForAnother(trial: Trial, calls: Call[], steps: Step[]): boolean {
  const struck = calls.findIndex((call) => call.trial === trial);
  const next = calls.findIndex((call, at) => at > struck && call.trial && call.trial !== trial);
  if (next < 0) return false;
  const own = new Set(
    steps.filter(({ endpoint }) => endpoint === trial.step.endpoint).map(({ request }) => request.key()),
  );
  const asked = new Set(calls.slice(0, next).map(({ key }) => key));
  const later = calls.slice(next).filter(({ delivered }) => delivered);
  const answers = groupBy(
    calls.filter(({ delivered }) => delivered),
    ({ key }) => key,
  );
  // A client with several threads retries between the faults of others, but asks for no answered page again.
  const goesBack = later.some((call) => answers.get(call.key)?.[0] !== call);
  return goesBack && later.some(({ key }) => own.has(key) && asked.has(key));
}

/** Whether right rows at the end show that the client deals with this one fault. */
function isProved(trial: Trial, reaction: Reaction, { calls }: Conduct, steps: Step[]): boolean {
  if (!reaction.ended) return !isRereadForAnother(trial, calls, steps);
  return blamed(calls, reaction.attempt).length === 1 && !mayBeMended(trial, reaction, calls, steps);
}

export async function tryTogether(trials: Trial[], judge: Judge, deadline: number): Promise<Progress> {
  const { setting, reference } = judge;
  const { conduct, output } = await playTrials(setting, reference, trials, { deadline });
  const met = new Map(
    trials.flatMap((trial) => {
      const reaction = reactionTo(trial, conduct);
      return reaction ? [[trial, reaction] as const] : [];
    }),
  );
  const differences = output ? differencesIn(output, reference) : [];
  const isWarned = differences.length > 0 || conduct.impolite;
  const isRight =
    output !== undefined && !hasError(differences) && !conduct.emptied && !(isWarned && setting.rules.strict);

  const doubtful = [...met].flatMap(([trial, reaction], index) => {
    // A warning is told once, from a trial of its own.
    if (isRight) return !isProved(trial, reaction, conduct, reference.steps) || (isWarned && index === 0) ? trial : [];
    const isLoud = reaction.ended && blamed(conduct.calls, reaction.attempt).length === 1;
    return isLoud || reaction.isAnswered ? [] : trial;
  });
  if (met.size === 0 || (!isRight && doubtful.length === 0)) return { judged: [], again: eachAlone(trials) };

  const proved = isRight ? [...met].filter(([trial]) => !doubtful.includes(trial)) : [];
  const judged = proved.map(([trial, reaction]): Judged => {
    const attempts = [reaction.ended ?? [], conduct.attempts.slice(-1)].flat();
    const requests = Math.round(conduct.calls.length / proved.length);
    const own = { attempts, requests, novel: [], refused: conduct.refused, impolite: false };
    const unseen = whyUnseen(trial, reaction, conduct.calls, judge);
    return passUnless(unseen, { trial, reaction, conduct: own, differences: [] });
  });
  const rest = trials.filter((trial) => !doubtful.includes(trial) && !judged.some((it) => it.trial === trial));
  return { judged, again: [...eachAlone(doubtful), ...(rest.length > 0 ? [rest] : [])] };
}
