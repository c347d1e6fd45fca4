// Nearly all of a sweep's time is the client's, so trials are spent where the client differs.
import { groupBy } from '#shared';
import { eachAlone, type Progress, tryTogether } from './group.js';
import type { Judge, Judged } from './judge.js';
import { FEW_ENDPOINTS, type Trial } from './plan.js';
import { StreamSelection } from './selection.js';
import type { Tally } from './tally.js';

/** A larger group would keep one core busy for long while the others wait. */
const LARGEST_GROUP = 25;

const endpointsIn = (trials: Trial[]): number => new Set(trials.map(({ step }) => step.endpoint)).size;

/** One fault on one request of each endpoint. */
function groupsOf(trials: Trial[]): Trial[][] {
  const groups = groupBy(trials, ({ id, fault, round }) =>
    fault.isSlow || fault.isTimed ? id : `${fault.name} ${round}`,
  );
  return [...groups.values()].flatMap((group) => {
    const count = Math.ceil(group.length / LARGEST_GROUP);
    return Array.from({ length: count }, (_, index) => group.filter((_, at) => at % count === index));
  });
}

/** Runs the groups, and then whatever they leave open, until each trial is judged. */
async function settle(first: Trial[][], judge: Judge, selection: StreamSelection, tally: Tally): Promise<Judged[]> {
  const run = async (group: Trial[]): Promise<Progress> => {
    if (tally.isOutOfTime()) {
      return { judged: group.map((trial) => ({ trial, outcome: 'skipped', differences: [] })), again: [] };
    }
    if (group.length > 1) return tryTogether(group, judge, tally.deadline);
    return { judged: [await selection.judge(group[0] as Trial)], again: [] };
  };
  const judged: Judged[] = [];
  for (let groups = first; groups.length > 0; ) {
    tally.queued(groups);
    await selection.prepare(groups.filter(({ length }) => length === 1).flat());
    const ends = await judge.setting.runner.all({
      cases: groups,
      run: async (group) => tally.ended(await run(group)),
      nameOf: ([trial]) => String(trial?.fault.name),
    });
    judged.push(...ends.flatMap((it) => it.judged));
    groups = ends.flatMap(({ again }) => again);
  }
  return judged;
}

/** Endpoints are alike where the client met each probe in the same way: it retried or not, stopped or not, lost rows or not. */
function likenessOf(probed: Judged[]): (trial: Trial) => string {
  const mannerOf = ({ trial, outcome, reaction }: Judged): string =>
    [trial.fault.name, outcome, Number(reaction?.tries) > 1, reaction?.isAnswered, Boolean(reaction?.ended)].join();
  const byEndpoint = groupBy(probed, ({ trial }) => trial.step.endpoint);
  const manners = new Map([...byEndpoint].map(([endpoint, own]) => [endpoint, own.map(mannerOf).sort().join()]));
  return ({ step, fault }) => `${fault.name} ${step.request.method} ${manners.get(step.endpoint) ?? step.endpoint}`;
}

/** The largest answer has the most rows to lose. */
const largestOf = (trials: Trial[]): Trial =>
  trials.reduce((best, it) => (it.step.reply.body.length > best.step.reply.body.length ? it : best));

/**
 * Each endpoint gets the probes. Of those that behave alike, one gets every other trial. The rest get them too where
 * the client copes with the fault without a restart, since one start then serves them all.
 */
export async function runTrials(trials: Trial[], judge: Judge, tally: Tally): Promise<Judged[]> {
  const { exhaustive, everyRequest, faults } = judge.setting.rules;
  const selection = new StreamSelection(judge);
  const isEachAlone = exhaustive || endpointsIn(trials) <= FEW_ENDPOINTS;
  const run = (some: Trial[]): Promise<Judged[]> =>
    settle(isEachAlone ? eachAlone(some) : groupsOf(some), judge, selection, tally);
  if (isEachAlone || everyRequest || faults) return run(trials);

  const isProbe = ({ fault, round }: Trial): boolean => fault.isProbe === true && round === 0;
  const probed = await run(trials.filter(isProbe));
  const kindOf = likenessOf(probed);
  const others = trials.filter((trial) => !isProbe(trial));
  const peers = [...groupBy(others, (trial) => `${kindOf(trial)} ${trial.round}`).values()];
  const leaderOf = new Map(peers.flatMap((group) => group.map((trial) => [trial, largestOf(group)])));
  const isFirst = (trial: Trial): boolean => trial.round === 0 && leaderOf.get(trial) === trial;
  const known = [...probed, ...(await run(others.filter(isFirst)))];

  const coped = known.filter(
    ({ trial, outcome, reaction }) => outcome === 'pass' && !reaction?.ended && !trial.fault.isSlow,
  );
  const cheap = new Set(coped.map(({ trial }) => kindOf(trial)));
  const isWanted = (trial: Trial): boolean => leaderOf.get(trial) === trial || cheap.has(kindOf(trial));
  const leftOut = others
    .filter((trial) => !isWanted(trial))
    .map(
      (trial): Judged => ({ trial, outcome: 'left-out', like: leaderOf.get(trial)?.step.endpoint, differences: [] }),
    );
  tally.leftOut(leftOut.map(({ trial }) => trial));
  return [...known, ...leftOut, ...(await run(others.filter((trial) => isWanted(trial) && !isFirst(trial))))];
}
