import { createHash } from 'node:crypto';
import { groupBy, InputError } from '#shared';
import { shareOf } from '../run/cases.js';
import { SWEEP_FAULTS, type SweepFault } from './faults.js';
import { isAnswered, type Step } from './steps.js';

/** One fault on one request. */
export interface Trial {
  /** Finds the trial again in another sweep of the same client. */
  id: string;
  fault: SweepFault;
  step: Step;
  /** 0 on the request of its endpoint that is likeliest to show a loss, 1 on the next, and so on. */
  round: number;
}

export interface PlanRules {
  /** Only the faults with these names. */
  faults?: string[];
  /** Also the optional faults. */
  all?: boolean;
  everyRequest?: boolean;
  /** Each trial alone, and none left out. */
  exhaustive?: boolean;
  /** Only the trial with this id. */
  trial?: string;
  shard?: { index: number; count: number };
}

/** With so few endpoints, there is little to gain from groups, or from leaving a trial out. */
export const FEW_ENDPOINTS = 3;

/** Stands for the fault where the fault-free run itself is in doubt. It fits no request, so it never strikes. */
export const NO_FAULT: SweepFault = {
  name: 'fault-free',
  happened: 'had no fault',
  spec: { fault: 'drop' },
  fits: () => false,
};

/** On an endpoint that the first run has shown, a second run gets only these. The rest would meet the same code. */
const IN_SECOND_RUN = ['keeps-failing', 'error-500'];

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 6);

/** The requests that the reference got an answer to, by endpoint. Shards agree on the order, since it is by name. */
function byEndpoint(steps: Step[]): Step[][] {
  const groups = groupBy(steps.filter(isAnswered), ({ endpoint }) => endpoint);
  return [...groups.keys()].sort().map((name) => groups.get(name) as Step[]);
}

const endpointDigest = ({ endpoint, run }: Step): string => digest(run > 1 ? `${endpoint} ${run}` : endpoint);

export function trialOf(fault: SweepFault, step: Step, place: number, round = 0): Trial {
  return { id: `${fault.name}@${endpointDigest(step)}.${place}.${digest(step.request.key())}`, fault, step, round };
}

/** The smallest answers of an endpoint are those with no rows, and a client loses nothing when it swallows those. */
function middleOf(steps: Step[]): Step | undefined {
  const inner = steps.slice(1, -1);
  const sizes = steps.map(({ reply }) => reply.body.length).sort((a, b) => a - b);
  const full = inner.filter(({ reply }) => reply.body.length >= (sizes.at(-1) ?? 0) / 2);
  const paged = full.filter(({ page }) => page > 1);
  const choices = [paged, full, inner].find((some) => some.length > 0) ?? [];
  return choices[choices.length >> 1];
}

/** The likeliest to show a loss come first: a page in the middle has rows both before and after it. */
function choose(steps: Step[], everyRequest: boolean | undefined): Step[] {
  const sample = [middleOf(steps), steps.at(-1), steps[0]].filter((step) => step !== undefined);
  return [...new Set(everyRequest ? [...sample, ...steps] : sample)];
}

export function faultsOf({ faults, all, trial }: PlanRules): SweepFault[] {
  const names = trial ? [trial.replace(/@.*/s, '')] : faults;
  const known = [NO_FAULT, ...SWEEP_FAULTS].map(({ name }) => name);
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new InputError('unknown-fault', `There is no fault "${unknown}". The faults are: ${known.join(', ')}.`);
  }
  return SWEEP_FAULTS.filter(({ name, optional }) => (names ? names.includes(name) : all || !optional));
}

/** The same request among `steps`, or else, as where a live API issues new cursors, the one in the same place. */
export function findTrial(id: string, steps: Step[]): Trial | undefined {
  const [, name, endpoint, place, key] = /^(.+)@(\w+)\.(\d+)\.(\w+)$/.exec(id) ?? [];
  const fault = SWEEP_FAULTS.find((it) => it.name === name);
  const group = byEndpoint(steps).find(([first]) => endpointDigest(first as Step) === endpoint) ?? [];
  const placed = group[Number(place) - 1] ?? group.at(-1);
  const step = [placed, ...group].find((it) => it && digest(it.request.key()) === key) ?? placed;
  return fault && step && (fault.fits?.(step) ?? true) ? { id, fault, step, round: 0 } : undefined;
}

/** Each fault once on each endpoint, before any comes a second time. */
function trialsOn(steps: Step[], rules: PlanRules): Trial[] {
  const groups = byEndpoint(steps).map((group) => ({ group, places: new Map(group.map((it, i) => [it, i + 1])) }));
  const trials = faultsOf(rules).flatMap((fault) =>
    groups.flatMap(({ group, places }) => {
      const fitting = group.filter((step) => fault.fits?.(step) ?? true);
      return choose(fitting, rules.everyRequest).map((step, round) =>
        trialOf(fault, step, Number(places.get(step)), round),
      );
    }),
  );
  return trials.sort((a, b) => a.round - b.round);
}

/** Endpoints can be compared only within a shard, so where there are many, each shard has whole endpoints. */
function shardOf(trials: Trial[], { shard, everyRequest }: PlanRules): Trial[] {
  if (!shard) return trials;
  const endpoints = [...new Set(trials.map(({ step }) => step.endpoint))].sort();
  const own = new Set(shareOf(endpoints, shard));
  if (endpoints.length > FEW_ENDPOINTS * shard.count) return trials.filter(({ step }) => own.has(step.endpoint));
  // Parallel calls come in another order on each machine, so with every request a share goes by what a request is.
  const identity = ({ fault, step }: Trial): string => `${fault.name} ${step.request.key()} ${step.repeat}`;
  const ordered = everyRequest ? trials.toSorted((a, b) => (identity(a) < identity(b) ? -1 : 1)) : trials;
  const share = new Set(shareOf(ordered, shard));
  return trials.filter((trial) => share.has(trial));
}

/** The trials on the requests of the first run and of the second, likeliest first. */
export function planTrials([one, two]: { targets: Step[]; isRepeat?: boolean }[], rules: PlanRules): Trial[] {
  const [first, second] = [one?.targets ?? [], two?.targets ?? []];
  if (rules.trial?.startsWith(NO_FAULT.name)) return [];
  if (rules.trial) {
    const trial = findTrial(rules.trial, first) ?? findTrial(rules.trial, second);
    if (trial) return [trial];
    throw new InputError('unknown-trial', `The client made no request that fits the trial "${rules.trial}".`);
  }
  const shown = new Set(first.map(({ endpoint }) => endpoint));
  const isWanted = ({ fault, step, round }: Trial): boolean =>
    Boolean(rules.exhaustive) || !shown.has(step.endpoint) || (round === 0 && IN_SECOND_RUN.includes(fault.name));
  const later = trialsOn(second, rules).filter(isWanted);
  const outages = later.filter(({ fault, round }) => fault.name === 'keeps-failing' && round === 0);
  return shardOf([...trialsOn(first, rules), ...(two?.isRepeat ? outages.slice(0, 1) : later)], rules);
}
