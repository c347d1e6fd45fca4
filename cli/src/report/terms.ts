// All that the reporters say differently of a check and of a sweep. Only `termsOf` asks which it is.
import { SWEEP_FAULTS } from '#harness/sweep/faults.js';
import { NO_FAULT } from '#harness/sweep/plan.js';
import type { SweepReport } from '#harness/sweep/report.js';
import type { CaseReport, Results } from '#server/verdict/report.js';
import { plural } from '#shared';
import { having, rowsIn, trialsOf } from './cases.js';

const CHECK = {
  noun: 'scenario',
  preposition: 'in',
  whyNotCompared: 'no output row has them',
  /** Whether one case, shown open, says all that its mistake would. */
  standsAlone: true,
  /** What a case's name stands for, where that is the same in every report. */
  meaningOf: (_name: string): string | undefined => undefined,
  titleOf: (count: string, verb: string, cases: CaseReport[]): string =>
    `${count} of ${plural(cases.length, 'scenario')} ${verb}`,
  purposeOf({ seed }: Results): string {
    return `syncproof ran a sync client against a mock API, with seed ${seed}, and compared the rows that it stored with the rows at the source.`;
  },
  trafficOf: ({ runs, requests, transported = 0 }: CaseReport): string =>
    `${plural(runs, 'run')}, ${plural(requests, 'request')}, ${plural(transported, 'row')}`,
  /** Follows the count of mistakes. */
  extentOf(failed: CaseReport[]): string {
    const rows = rowsIn(failed.flatMap((it) => it.findings).filter((it) => it.severity === 'error' && !it.accepted));
    return rows > 0 ? `, ${plural(rows, 'wrong row')} in all` : '';
  },
};

const SWEEP: typeof CHECK = {
  noun: 'fault',
  preposition: 'under',
  whyNotCompared: 'they differ between attempts with no fault',
  standsAlone: false,
  meaningOf(name) {
    if (name === NO_FAULT.name)
      return 'The run with no fault, which every trial is compared with, may itself lack rows.';
    const happened = SWEEP_FAULTS.find((fault) => fault.name === name)?.happened;
    return happened && `The request ${happened}.`;
  },
  titleOf(count, verb, cases) {
    const tried = cases.length - having(cases, 'not-applicable').length;
    return `The client ${verb} under ${count} of ${plural(tried, 'fault')}`;
  },
  purposeOf({ sweep }: SweepReport) {
    const requests = sweep.requests.filter(({ run }) => run !== 2);
    return `With no fault the client stores ${plural(sweep.rows, 'row')}, from ${plural(requests.length, 'request')}. syncproof made those requests fail, and compared what the client stored then.`;
  },
  trafficOf(report) {
    const open = trialsOf([report], 'inconclusive').length;
    return plural(report.runs, 'trial') + (open > 0 ? `, ${open} inconclusive` : '');
  },
  // Trials lose the same rows again and again, so their sum would mean nothing.
  extentOf(failed) {
    const { length } = trialsOf(failed, 'fail');
    return length > 0 ? `, in ${plural(length, 'trial')}` : '';
  },
};

/** The terms of a whole result, or of one of its cases. */
export function termsOf(it: Pick<Results, 'sweep'> & Pick<CaseReport, 'trials'>): typeof CHECK {
  return it.sweep || it.trials ? SWEEP : CHECK;
}
