import type { CaseReport, FaultFreeReport, Finding, Results, TrialReport } from '#server/verdict/report.js';
import { doubtText, withDoubts } from '#server/verdict/status.js';
import { plural } from '#shared';
import { describeWaits } from '../check/conduct.js';
import { wasHeld } from '../network/gate.js';
import { redact } from '../run/secrets.js';
import type { SweepFault } from './faults.js';
import { findingsOf } from './findings.js';
import type { Judged } from './judge.js';
import type { Labels } from './labels.js';
import { faultsOf, NO_FAULT } from './plan.js';
import type { FaultFreeRuns } from './reference.js';
import type { SweepRules } from './setting.js';
import type { Step } from './steps.js';

export type SweepReport = Results & { sweep: FaultFreeReport };

const OUT_OF_TIME = {
  reason: 'The time budget ran out before this fault was tried on every request that it was planned for.',
  settle: 'Raise --budget, or share the trials out with --shard.',
};

function statusOf(trials: TrialReport[], rules: SweepRules): Pick<CaseReport, 'status' | 'reason'> {
  const having = (outcome: TrialReport['outcome']): TrialReport[] => trials.filter((it) => it.outcome === outcome);
  const open = having('inconclusive');
  if (having('fail').length > 0) return { status: 'fail' };
  if (rules.strict && open.length > 0)
    return { status: 'fail', reason: `${plural(open.length, 'trial')} inconclusive. ${open[0]?.reason}` };
  if (trials.length > 0) return { status: 'pass' };
  if (rules.shard) return { status: 'not-applicable', reason: 'This shard has no trial of it.' };
  return { status: 'not-applicable', reason: 'Not applicable: no request of the client can have this fault.' };
}

/** Errors come first, and among them those of the stream with the largest loss. */
function worstFirst(findings: Finding[]): Finding[] {
  const weightOf = ({ severity, count }: Finding): number => (severity === 'error' ? 1 + count : 0);
  const worst = new Map<string | undefined, number>();
  for (const it of findings) worst.set(it.stream, Math.max(worst.get(it.stream) ?? 0, weightOf(it)));
  const rankOf = (it: Finding): number => weightOf(it) && Number(worst.get(it.stream));
  return findings.sort((a, b) => rankOf(b) - rankOf(a));
}

function faultReport(fault: SweepFault, results: Judged[], rules: SweepRules, labels: Labels): CaseReport {
  const weighed = (it: Finding): Finding => (rules.strict ? { ...it, severity: 'error' } : it);
  const judged = results.map((result) => ({ ...result, findings: findingsOf(result, labels).map(weighed) }));
  const trials = judged
    .map(({ trial, outcome, doubt, like, conduct, findings }) => ({
      id: trial.id,
      request: trial.step.number,
      endpoint: redact(trial.step.endpoint),
      outcome: rules.strict && findings.length > 0 ? 'fail' : outcome,
      ...(doubt && { reason: redact(doubtText(doubt)) }),
      ...(like && { reason: `The client treats this endpoint as it does ${redact(like)}, which had this fault.` }),
      attempts: conduct?.attempts.length ?? 0,
    }))
    .sort((a, b) => a.request - b.request);
  const doubts = results.flatMap(({ trial, outcome, doubt = outcome === 'skipped' ? OUT_OF_TIME : undefined }) =>
    doubt
      ? { ...doubt, reason: redact(doubt.reason), settle: redact(doubt.settle), endpoint: redact(trial.step.endpoint) }
      : [],
  );
  const report = {
    name: fault.name,
    ...statusOf(trials, rules),
    runs: trials.filter(({ outcome }) => outcome !== 'skipped' && outcome !== 'left-out').length,
    requests: results.reduce((sum, { conduct }) => sum + (conduct?.requests ?? 0), 0),
    findings: worstFirst(judged.flatMap(({ findings }) => findings)),
    notCompared: [],
    notes: describeWaits(results.flatMap(({ conduct }) => conduct?.attempts ?? [])),
    trials,
  };
  return withDoubts(report, doubts);
}

export function reportOf(results: Judged[], faultFree: FaultFreeRuns, rules: SweepRules, labels: Labels): SweepReport {
  const { references, steps, notes } = faultFree;
  const [reference] = references;
  const notCompared = [...new Set(references.flatMap((it) => it.baseline.volatile))].map(redact);
  const doubted = results.some(({ trial }) => trial.fault === NO_FAULT) ? [NO_FAULT] : [];
  const scenarios = [...doubted, ...faultsOf(rules)].map((fault) => {
    const own = results.filter(({ trial }) => trial.fault === fault);
    return { ...faultReport(fault, own, rules, labels), notCompared };
  });
  const tried = new Set(results.map(({ trial }) => trial.step.number));
  const isListed = ({ run, number }: Step): boolean => run === 1 || tried.has(number);
  const requests = steps.filter(isListed).map(({ number, run, request, endpoint, reply }) => ({
    number,
    run,
    label: labels.get(number),
    method: request.method,
    url: redact(request.url),
    endpoint: redact(endpoint),
    status: reply.status,
  }));
  const held = steps
    .filter(({ reply }) => wasHeld(reply))
    .map(({ request }) => `${request.method} ${new URL(request.url).pathname}`);
  const refused = [...new Set([...reference.refused, ...results.flatMap(({ conduct }) => conduct?.refused ?? [])])];
  return {
    scenarios,
    sweep: {
      rows: reference.baseline.size,
      requests,
      repeatedIds: reference.baseline.shadowing,
      held: [...new Set(held)].map(redact),
      refused,
      notes: notes.map(redact),
    },
  };
}
