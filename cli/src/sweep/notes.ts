import { describeRefused } from '#harness/run/client.js';
import type { SweepReport } from '#harness/sweep/report.js';
import type { TrialReport } from '#server/verdict/report.js';
import { formatCount, plural } from '#shared';
import { trialsOf } from '../report/cases.js';

function leftByBudget({ scenarios }: SweepReport): string[] {
  const left = trialsOf(scenarios, 'skipped');
  if (left.length === 0) return [];
  const endpointsOf = (trials: TrialReport[]): Set<string> => new Set(trials.map(({ endpoint }) => endpoint));
  const tried = endpointsOf(trialsOf(scenarios, 'pass', 'fail', 'inconclusive'));
  const untried = [...endpointsOf(left)].filter((endpoint) => !tried.has(endpoint));
  const faults = scenarios.flatMap((fault) => {
    const { length } = trialsOf([fault], 'skipped');
    return length > 0 ? `${formatCount(length)} of ${fault.name}` : [];
  });
  const none =
    untried.length > 0 ? ` No trial ran on ${plural(untried.length, 'endpoint')}, such as ${untried[0]}.` : '';
  return [`The time budget left ${plural(left.length, 'trial')} untried: ${faults.join(', ')}.${none}`];
}

function leftOut({ scenarios }: SweepReport): string[] {
  const { length } = trialsOf(scenarios, 'left-out');
  const why = 'on endpoints that the client treats like one that had them. --exhaustive tries them all';
  return length > 0 ? [`Left out: ${plural(length, 'trial')}, ${why}.`] : [];
}

/** A request that fails even with no fault has no trial, and whatever lies behind it is not in the reference. */
function failedAnyway({ sweep }: SweepReport): string[] {
  const failed = sweep.requests.filter(({ status }) => status >= 400);
  const [first] = failed;
  if (!first) return [];
  const example = `${first.method} ${first.url} got ${first.status}`;
  return [`Not tried: ${plural(failed.length, 'request')} that failed with no fault too. ${example}.`];
}

function repeatedIds({ sweep }: SweepReport): string[] {
  const advice = 'Name a field that tells them apart with --id.';
  return sweep.repeatedIds.map(
    (name) => `In ${name || 'the output'}, rows that differ share an id, so they are known by their content. ${advice}`,
  );
}

/** What the reader must know of what was not tested. */
export function closingNotes(report: SweepReport, keep?: string): string[] {
  return [
    ...leftByBudget(report),
    ...leftOut(report),
    ...(report.sweep.notes ?? []),
    ...failedAnyway(report),
    ...repeatedIds(report),
    ...describeRefused(report.sweep.refused),
    ...(keep ? [`Folders and logs are in ${keep}`] : []),
  ];
}
