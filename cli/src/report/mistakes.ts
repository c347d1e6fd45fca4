import type { CaseReport, Finding } from '#server/verdict/report.js';
import { having } from './cases.js';

/** The scenarios that failed for one reason. */
export interface Mistake {
  /** The scenario that shows it most clearly. */
  clearest: CaseReport;
  /** Absent where the scenario failed with a `reason` alone. */
  finding: Finding | undefined;
  repeat: string | undefined;
  others: CaseReport[];
}

/** The scenario with no fault and no trap. What goes wrong there goes wrong everywhere. */
const CALM = 'baseline';

/** The findings that fail a scenario, less those that only follow from another. Under `--strict` they may be warnings. */
function failing(report: CaseReport): Finding[] {
  // Where it failed for a `reason`, its warnings had no part in that.
  const findings = report.findings.filter(
    ({ accepted, severity }) => !accepted && (severity === 'error' || !report.reason),
  );
  const errors = findings.filter(({ severity }) => severity === 'error');
  const causes = errors.filter(({ mistake }) => mistake !== 'lost-with-parent');
  return [causes, errors].find((it) => it.length > 0) ?? findings;
}

/** A mistake that has no name is known by what it does and by its cure. */
function isSame(a: Finding, b: Finding): boolean {
  if (a.severity !== b.severity) return false;
  if (a.mistake || b.mistake) return a.mistake === b.mistake;
  return a.kind === b.kind && a.fix === b.fix && (a.fix !== null || a.cause === b.cause);
}

/** Two faults on one request that cost the very same rows have met the same weak spot. */
function isSameLoss(a: Finding, b: Finding): boolean {
  const lossOf = ({ request, kind, ids }: Finding): string => JSON.stringify([request, kind, ids.map(String)]);
  return a.trial !== undefined && a.ids.length > 0 && a.count === b.count && lossOf(a) === lossOf(b);
}

function isShownBy(report: CaseReport, { clearest, finding }: Mistake): boolean {
  if (!finding) return failing(report).length === 0 && report.reason === clearest.reason;
  const followsFromCalm = ({ mistake, kind, cause }: Finding): boolean =>
    clearest.name === CALM && !mistake && kind === finding.kind && cause === finding.cause;
  return failing(report).some((it) => isSame(it, finding) || isSameLoss(it, finding) || followsFromCalm(it));
}

/** Findings of one scenario that tell the same story, as one mistake does in run after run. */
export function alike(findings: Finding[]): [Finding, ...Finding[]][] {
  const groups: [Finding, ...Finding[]][] = [];
  for (const finding of findings) {
    const group = groups.find(([first]) => isSame(first, finding));
    if (group) group.push(finding);
    else groups.push([finding]);
  }
  return groups;
}

/**
 * Each failed scenario is in one group, that of the first mistake that it shows. Scenarios that show one mistake alone
 * found the groups, in the catalogue's order, which goes from the simple to the hard.
 */
export function mistakesOf(scenarios: CaseReport[]): Mistake[] {
  const failed = having(scenarios, 'fail');
  const isMixed = (report: CaseReport): number => Number(report.name !== CALM && alike(failing(report)).length > 1);
  const mistakes: Mistake[] = [];
  for (const report of failed.toSorted((a, b) => isMixed(a) - isMixed(b))) {
    const known = mistakes.find((mistake) => isShownBy(report, mistake));
    const [finding] = failing(report);
    if (known) known.others.push(report);
    else mistakes.push({ clearest: report, finding, repeat: finding?.repeat ?? report.repeat, others: [] });
  }
  for (const { others } of mistakes) others.sort((a, b) => failed.indexOf(a) - failed.indexOf(b));
  return mistakes;
}
