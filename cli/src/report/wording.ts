// The words that the terminal, the page and the job summary have in common.

import type { CaseReport, Finding, Results, Status } from '#server/verdict/report.js';
import { headline } from '#server/verdict/report-text.js';
import { clip, formatCount, groupBy, plural, someOf } from '#shared';
import { having, rowsIn } from './cases.js';
import type { Mistake } from './mistakes.js';
import { termsOf } from './terms.js';

export type Tone = 'good' | 'bad' | 'warn' | 'muted';

/** In the order in which the totals count them. */
export const LOOKS: Record<Status, { mark: string; word: string; tone: Tone }> = {
  pass: { mark: '✓', word: 'passed', tone: 'good' },
  fail: { mark: '✗', word: 'failed', tone: 'bad' },
  inconclusive: { mark: '?', word: 'inconclusive', tone: 'warn' },
  'expected-fail': { mark: 'x', word: 'failed as expected', tone: 'warn' },
  'not-triggered': { mark: '-', word: 'not triggered', tone: 'muted' },
  'not-applicable': { mark: '-', word: 'not applicable', tone: 'muted' },
};

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function namesOf(cases: CaseReport[], most: number): string {
  const names = cases.map(({ name }) => name);
  return someOf(names, most);
}

export function requestOf({ label, method, url = '' }: Pick<Finding, 'label' | 'method' | 'url'>): string {
  return label ?? `${method} ${clip(url.replace(/^\w+:\/\/[^/]+/, ''), 120)}`;
}

export function findingsInBrief([first, ...rest]: Finding[]): string | undefined {
  return first && headline(first) + (rest.length > 0 ? `, and ${plural(rest.length, 'more finding')}` : '');
}

/** A scenario in one line. */
export function gistOf(report: CaseReport): string {
  const { status, reason, findings } = report;
  const why = reason && clip(reason.split('\n')[0] as string, 200);
  if (why && (status !== 'fail' || findings.length === 0)) return why;
  return findingsInBrief(findings) ?? termsOf(report).trafficOf(report);
}

/** Stands for the findings that are like the one just told. */
export function likewise(rest: Finding[]): string {
  const more = `${plural(rest.length, 'more finding')} like it`;
  if (rest.every(({ url }) => url)) return `${more}, at ${someOf([...new Set(rest.map(requestOf))], 3)}`;
  const runs = [...new Set(rest.map(({ run }) => run))].sort((a, b) => a - b);
  const when = runs.length > 1 ? `runs ${runs[0]} to ${runs.at(-1)}` : `run ${runs[0]}`;
  const rows = rowsIn(rest);
  return `${more}, in ${when}${rows > 0 ? `, with ${plural(rows, 'row')}` : ''}`;
}

export function alsoFails({ clearest, finding, others }: Mistake): string {
  const name = finding?.mistake ? `The same mistake (${finding.mistake})` : 'The same';
  const { preposition, noun } = termsOf(clearest);
  return `${name} ${preposition} ${plural(others.length, `more ${noun}`)}`;
}

/** In a sweep each fault has its own cure, and one sweep should be enough to learn them all. */
export function otherCures({ finding, others }: Mistake): string[] {
  const cureOf = ({ findings: [first] }: CaseReport): string[] =>
    first?.trial && first.fix && first.fix !== finding?.fix ? [first.fix] : [];
  return byText(others, cureOf).map(([cure, cases]) => `For ${namesOf(cases, 3)}: ${cure}`);
}

export function totalsOf({ scenarios }: Results): string {
  return (Object.keys(LOOKS) as Status[])
    .filter((status) => status === 'pass' || status === 'fail' || having(scenarios, status).length > 0)
    .map((status) => `${formatCount(having(scenarios, status).length)} ${LOOKS[status].word}`)
    .join(', ');
}

/** How much is wrong: "1 mistake, 2,400 wrong rows in all". */
export function damageOf(results: Results, mistakes: Mistake[]): string {
  return plural(mistakes.length, 'mistake') + termsOf(results).extentOf(having(results.scenarios, 'fail'));
}

/** The largest loss in each stream that has one, the larger first. */
export function worstLosses(scenarios: CaseReport[]): { finding: Finding; report: CaseReport }[] {
  const losses = having(scenarios, 'fail')
    .flatMap((report) => report.findings.map((finding) => ({ finding, report })))
    .filter(({ finding: it }) => it.severity === 'error' && !it.accepted && it.stream && it.ids.length > 0)
    .sort((a, b) => b.finding.count - a.finding.count);
  return [...groupBy(losses, ({ finding }) => finding.stream).values()].flatMap((group) => group.slice(0, 1));
}

/** Each text once, with the scenarios that have it. */
export function byText(scenarios: CaseReport[], textsOf: (report: CaseReport) => string[]): [string, CaseReport[]][] {
  const pairs = scenarios.flatMap((report) => [...new Set(textsOf(report))].map((text) => ({ text, report })));
  return [...groupBy(pairs, ({ text }) => text)].map(([text, group]) => [text, group.map(({ report }) => report)]);
}

export function notComparedIn(scenarios: CaseReport[]): string[] {
  const [first] = scenarios;
  const fields = [...new Set(scenarios.flatMap((it) => it.notCompared))].join(', ');
  return first && fields ? [`Not compared, because ${termsOf(first).whyNotCompared}: ${clip(fields, 300)}`] : [];
}
