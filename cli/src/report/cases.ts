import type { CaseReport, Finding, Status, TrialReport } from '#server/verdict/report.js';

export const WORST_FIRST: Status[] = [
  'fail',
  'inconclusive',
  'expected-fail',
  'pass',
  'not-triggered',
  'not-applicable',
];

export const having = (cases: CaseReport[], status: Status): CaseReport[] => cases.filter((it) => it.status === status);

export const trialsOf = (cases: CaseReport[], ...outcomes: TrialReport['outcome'][]): TrialReport[] =>
  cases.flatMap(({ trials = [] }) => trials.filter(({ outcome }) => outcomes.includes(outcome)));

export const rowsIn = (findings: Finding[]): number => findings.reduce((sum, { ids }) => sum + ids.length, 0);
