import type { ScenarioReport } from '#server';

/** A known failure is expected to fail, and fails once it passes, so that the list cannot go stale. */
export function withKnownFailures(report: ScenarioReport, known: Record<string, string> = {}): ScenarioReport {
  if (!Object.hasOwn(known, report.name)) return report;
  const why = known[report.name];
  if (report.status === 'fail') return { ...report, status: 'expected-fail', reason: `A known failure: ${why}` };
  if (report.status !== 'pass') return report;
  return { ...report, status: 'fail', reason: `It passes now, so take it off knownFailures ("${why}").` };
}
