import { type Finding, finding } from '#server/verdict/report.js';
import { clip, formatCount, type Id, plural, someOf, stringifyJson } from '#shared';
import { TORN_FIX } from '../check/conduct.js';
import { EMPTIED_FIX } from '../check/holdings.js';
import { withLog } from '../check/log-tail.js';
import type { Attempt } from '../run/scheduler.js';
import { redact } from '../run/secrets.js';
import type { Judged } from './judge.js';
import type { Labels } from './labels.js';
import type { Difference } from './rows/baseline.js';
import { without } from './rows/content.js';
import type { WrongRow } from './rows/expected.js';

const FIELDS_SHOWN = 5;
const OWN_FIELD = 'If the client makes this field up itself, as it may a run number, leave it out with --ignore-field.';

/** What a client that never completed should do, where the way in which it ended shows that. */
function cureForStuck({ stopped }: Attempt): string | null {
  if (stopped === 'timeout') return 'Put a timeout on each call.';
  return stopped ? null : 'Make a start succeed from whatever a failed one left behind.';
}

/** Completes "the client exited 0 …". */
function stateOf({ kind, rows, of, stream }: Difference): string {
  const its = `${formatCount(rows.length)} of its ${stream ? `${formatCount(of)} ${stream}` : plural(of, 'row')}`;
  const some = `${plural(rows.length, 'row')}${stream && ` in ${stream}`}`;
  if (kind === 'missing') return `without ${its}`;
  if (kind === 'duplicated') return `with ${its} stored twice`;
  if (kind === 'undeleted') return `with ${some} that it otherwise deletes`;
  if (kind === 'unexpected') return `with ${some} that it does not hold otherwise`;
  const fields = [...new Set(rows.flatMap((row) => row.fields ?? []))];
  const named = someOf(fields, FIELDS_SHOWN);
  return `${rows.every((row) => row.emptied) ? 'without the value of' : 'with another value of'} ${named} in ${its}`;
}

/** A row with no id is named by its content. */
function nameOf({ id, copies }: WrongRow, skipped: Set<string>): Id {
  if (id === undefined) return clip(redact(stringifyJson(without(copies[0] ?? {}, skipped))), 200);
  const redacted = redact(String(id));
  return redacted === String(id) ? id : redacted;
}

export function findingsOf({ trial, outcome, conduct, differences }: Judged, labels: Labels): Finding[] {
  if (!conduct || outcome === 'inconclusive') return [];
  const { fault, step } = trial;
  const { method } = step.request;
  const url = redact(step.request.url);
  const label = labels.get(step.number);
  const when = `When ${label} ${fault.happened}`;
  const restarted = conduct.attempts.length > 1;
  const client = `${when}, the client ${restarted ? 'was started again and ' : ''}`;
  const make = (parts: Omit<Parameters<typeof finding>[0], 'run'>): Finding => ({
    ...finding({ run: step.run, request: step.number, ...parts }),
    method,
    url,
    label,
    endpoint: redact(step.endpoint),
    trial: trial.id,
  });

  const found = differences.map((difference): Finding => {
    const { kind, rows, stream, skipped, isError, cause, story, fix } = difference;
    const mayBeOwn = kind === 'corrupted' && !rows.some((row) => row.emptied);
    const made = make({
      kind,
      cause,
      ids: rows.map((row) => nameOf(row, skipped)),
      message: `${client}exited 0 ${redact(stateOf(difference))}.${story ? `\n${story}` : ''}`,
      fix: kind === 'duplicated' ? 'Upsert by id.' : [fix, mayBeOwn && OWN_FIELD].filter(Boolean).join(' ') || null,
    });
    return { ...made, severity: isError ? 'error' : 'warning', ...(stream && { stream }) };
  });
  if (conduct.stuck) {
    const last = conduct.attempts.at(-1) as Attempt;
    const message = withLog(`${when}, the client ${conduct.stuck}.`, redact(last.log));
    found.push(make({ kind: 'stuck', message, fix: cureForStuck(last) }));
  }
  if (conduct.unreadable) {
    const isKilled = conduct.attempts.some(({ stopped }) => stopped);
    const message = `${client}exited 0 with output that cannot be read. ${redact(conduct.unreadable)}`;
    found.push(make(isKilled ? { kind: 'torn', count: 1, message, fix: TORN_FIX } : { kind: 'corrupted', message }));
  }
  if (conduct.impolite) {
    const message = `${when}, the client came back before Retry-After was over.`;
    found.push(make({ kind: 'impolite', count: 1, message, fix: fault.cure }));
  }
  for (const { rows, stream, skipped } of conduct.emptied ?? []) {
    const message = `${when}, the client failed, and rows that it held before that attempt were gone.`;
    const ids = rows.map((row) => nameOf(row, skipped));
    found.push({ ...make({ kind: 'emptied', ids, message, fix: EMPTIED_FIX }), ...(stream && { stream }) });
  }
  return found.sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error') || b.count - a.count);
}
