import { CaseRunner } from '../run/cases.js';
import type { Harness } from '../run/client.js';
import { WarmStart } from '../run/warm-start.js';
import { confirmAlone } from './alone.js';
import type { Upstream } from './answers/upstream.js';
import { confirmChanges } from './confirm.js';
import { differencesIn, type Reference, runFaultFree } from './fault-free.js';
import { findingsOf } from './findings.js';
import { inconclusive, Judge, type Judged } from './judge.js';
import { labelsOf } from './labels.js';
import { faultsOf, NO_FAULT, planTrials, trialOf } from './plan.js';
import { type FaultFreeRuns, takeReference } from './reference.js';
import { reportOf, type SweepReport } from './report.js';
import { hasError } from './rows/baseline.js';
import type { Setting, SweepRules } from './setting.js';
import { runTrials } from './spend.js';
import { Tally } from './tally.js';

/** They are told once: by the first shard, and not where one trial is repeated. */
function doubted({ doubts }: FaultFreeRuns, { shard, trial }: SweepRules): Judged[] {
  if ((shard?.index ?? 1) > 1 || (trial && !trial.startsWith(NO_FAULT.name))) return [];
  return doubts.map(({ step, ...doubt }) => inconclusive({ trial: trialOf(NO_FAULT, step, step.page) }, doubt));
}

/** Fewer trials would not repay the start of a warm Python, and one that is repeated by its id is run cold. */
const FEWEST_WARM_TRIALS = 4;

async function holdsTheRows(setting: Setting, harness: Harness, reference: Reference): Promise<boolean> {
  const { upstream, timeoutMs, run } = reference;
  const { first, last } = await runFaultFree({ ...setting, harness }, 'trial', { upstream, timeoutMs, run });
  const askedTheSame = [...first.served, ...last.served].every(({ isNew }) => !isNew);
  return last.outcome.complete && askedTheSame && !hasError(differencesIn(last.output, reference));
}

/** Fails each request of a client in turn, and compares what it ends up with against its own fault-free output. */
export async function runSweep(upstream: Upstream, harness: Harness, given: SweepRules): Promise<SweepReport> {
  // A mistyped fault shows before the first call to the real API.
  faultsOf(given);
  const runner = new CaseRunner(given);
  const rules = { ...given, signal: runner.signal };
  const setting: Setting = { harness, runner, rules };
  const faultFree = await takeReference(setting, upstream);
  const { references } = faultFree;
  const trials = planTrials(references, rules);
  const [{ steps, baseline }] = references;
  const endpoints = new Set(steps.map(({ endpoint }) => endpoint)).size;
  runner.emit({ type: 'reference', requests: steps.length, endpoints, rows: baseline.size, trials: trials.length });
  if (trials.length >= FEWEST_WARM_TRIALS) {
    setting.warmStart = new WarmStart(harness, (warm) => holdsTheRows(setting, warm, references.at(-1) as Reference));
  }

  const labels = labelsOf(faultFree.steps);
  const tally = new Tally(setting, trials, (judged) => {
    // A trial that got new answers may have failed only because the API has changed, which is settled at the end.
    const [finding] = judged.conduct?.novel.length || trials.length === 1 ? [] : findingsOf(judged, labels);
    if (finding) runner.emit({ type: 'found', finding });
  });
  const results = doubted(faultFree, rules);
  for (const reference of references) {
    const judge = new Judge(setting, reference);
    const own = trials.filter(({ step }) => step.run === reference.run);
    let judged = await runTrials(own, judge, tally);
    if (own.length > 1 && (rules.jobs ?? 1) > 1) judged = await confirmAlone(judged, judge);
    results.push(...(await confirmChanges(setting, reference, judged)));
  }
  return reportOf(results, faultFree, rules, labels);
}
