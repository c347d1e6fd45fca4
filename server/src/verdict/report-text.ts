import { clip, formatCount, oneLine, plural, printable } from '#shared';
import type { CaseReport, Finding, Kind } from './report.js';
import { doubtText } from './status.js';

const IDS_SHOWN = 3;

const HEADLINES: Record<Kind, (count: number, when: (word: string) => string) => string> = {
  missing: (count, when) => `${plural(count, 'row')} missing${when('after')}`,
  stale: (count, when) => `${plural(count, 'row')} out of date${when('after')}`,
  corrupted: (count, when) => `${plural(count, 'row')} corrupted${when('after')}`,
  undeleted: (count, when) => `${plural(count, 'deleted row')} still held${when('after')}`,
  unexpected: (count, when) => `${plural(count, 'unknown id')} held${when('after')}`,
  duplicated: (count, when) => `${plural(count, 'row')} duplicated${when('after')}`,
  'dropped-field': (count) => `${plural(count, 'field')} missing from the output`,
  'unread-stream': () => 'never read',
  stuck: (_, when) => `stuck${when('in')}`,
  impolite: (count) => `came back before Retry-After, ${plural(count, 'time')}`,
  torn: (_, when) => `an interruption${when('in')} left output that cannot be read`,
  emptied: (count, when) => `${plural(count, 'row')} gone after a failed attempt${when('in')}`,
};

export function headline(finding: Finding): string {
  const { kind, count, run, cause, severity, stream, partition } = finding;
  // A sweep's trial has no runs to tell apart.
  const when = (word: string): string => (finding.trial ? '' : ` ${word} run ${run}`);
  const where =
    stream === undefined ? '' : oneLine(`${stream}${partition === undefined ? '' : ` of ${clip(partition)}`}: `);
  const label = finding.accepted ? 'accepted: ' : severity === 'warning' ? 'warning: ' : '';
  return `${label}${where}${HEADLINES[kind](count, when)}${cause ? ` (${cause})` : ''}`;
}

function describeRecovery({ recovered, count }: Finding): string | undefined {
  if (!recovered) return undefined;
  if (recovered.count === 0)
    return `No later run recovered ${count === 1 ? 'it' : 'them'}, up to run ${recovered.run}.`;
  const share = recovered.count < count ? `${formatCount(recovered.count)} of them` : count === 1 ? 'it' : 'them all';
  return `A later run recovered ${share}, by run ${recovered.run}.`;
}

/** The lines under a finding's headline. */
export function details(finding: Finding): string[] {
  const { kind, message, ids, fix } = finding;
  const shown = ids.slice(0, IDS_SHOWN).map((id) => oneLine(clip(String(id))));
  const more = ids.length > IDS_SHOWN ? ` and ${formatCount(ids.length - IDS_SHOWN)} more` : '';
  const label = kind.charAt(0).toUpperCase() + kind.slice(1);
  const lines = [
    ...message.split('\n'),
    ids.length > 0 && `${label}: ${shown.join(', ')}${more}`,
    describeRecovery(finding),
    fix && `Fix: ${fix}`,
  ];
  return lines.filter((line) => typeof line === 'string').map(printable);
}

/** The open doubts of an inconclusive case, less the one that its `reason` tells. */
export function furtherDoubts({ status, reason, doubts = [] }: CaseReport): string[] {
  const open = status === 'inconclusive' ? doubts.filter(({ accepted }) => !accepted) : [];
  return [...new Set(open.map(doubtText))].filter((text) => text !== reason);
}

/** A scenario's findings and notes as plain text. */
export function describeReport(report: CaseReport): string {
  const { findings, reason, notes, repeat } = report;
  const lines = findings.flatMap((it) => [headline(it), ...details(it).map((line) => `  ${line}`)]);
  const all = [reason, ...furtherDoubts(report), ...lines, ...notes, repeat && `Repeat: ${repeat}`];
  return printable(all.filter(Boolean).join('\n'));
}
