// What a scenario's report says of the attempts, which only the runner of a client can see.
import type { Source } from '#server/source/source.js';
import { isNotDescribed } from '#server/verdict/notes.js';
import { failureOf } from '#server/verdict/phrases.js';
import { type Doubt, type Finding, finding } from '#server/verdict/report.js';
import { InputError, oneLine, plural } from '#shared';
import type { Harness } from '../run/client.js';
import { type Attempt, NOT_SEEN_TO_GIVE_UP } from '../run/scheduler.js';
import { withLog } from './log-tail.js';

export const TORN_FIX =
  'At each start, cut off a last line that is unfinished. Or write a new file, and rename it once it is whole.';

const AFTER = { failed: 'it failed', stopped: 'it was killed', unfinished: 'it exited 0 with rows still to read' };

/** A client that passes only when it is started again needs a scheduler that does so. */
export function describeRestarts(attempts: Attempt[]): string[] {
  const restarts = attempts.flatMap(({ restarted }) => restarted ?? []);
  const kinds = Object.entries(AFTER)
    .map(([kind, why]) => ({ why, count: restarts.filter((it) => it === kind).length }))
    .filter(({ count }) => count > 0);
  const after = kinds.map(({ why, count }) => `${kinds.length > 1 ? `${count} ` : ''}after ${why}`);
  return kinds.length > 0 ? [`It passed with ${plural(restarts.length, 'restart')}, ${after.join(' and ')}.`] : [];
}

export function describeWaits(attempts: Attempt[]): string[] {
  const neverGivesUp = attempts.some(({ stopped }) => stopped === 'retrying');
  return neverGivesUp
    ? ['The client would have waited for as long as a fault lasted, so it was stopped and restarted.']
    : [];
}

/** Output that a kill or a failed write has broken, and that the restarts have left so. */
export function tornFinding({ run }: Source, error: unknown, attempts: Attempt[]): Finding | undefined {
  const isBroken = error instanceof InputError && ['bad-output', 'bad-row'].includes(error.code);
  const cause = attempts.find(({ stopped, blocked }) => stopped || blocked);
  if (!isBroken || !cause) return undefined;
  const message = `The client ${cause.stopped ? 'was killed' : 'could not finish a write'}. It was started again, and then its output could not be read. ${error.message}`;
  return finding({ kind: 'torn', run, count: 1, message, fix: TORN_FIX });
}

const outranKills = (attempts: Attempt[]): boolean =>
  attempts.some(({ killDue }) => killDue) && !attempts.some(({ stopped }) => stopped === 'killed');

/** What the attempts left unseen. */
export function doubtsIn(attempts: Attempt[], { bestEffort }: Source['scenario']): Doubt[] {
  const doubts: Doubt[] = [];
  if (outranKills(attempts) && !bestEffort) {
    const settle = 'Give the source more rows with --rows, or kill sooner with a lower afterMs.';
    doubts.push({ reason: 'The client had ended before each kill was due.', settle });
  }
  if (attempts.some(({ stopped }) => stopped === 'waiting')) doubts.push(NOT_SEEN_TO_GIVE_UP);
  return doubts;
}

/** The evidence in the attempts that this client cannot meet the scenario's trouble. */
export function ruledOutBy(attempts: Attempt[]): string | undefined {
  return attempts.some(({ blocked, complete }) => blocked && complete)
    ? 'The client never met the fault in its output, as when it keeps open a file that is set aside, or makes no file longer.'
    : undefined;
}

export function stuckFinding(source: Source, stuck: string, { log }: Attempt, harness: Harness): Finding {
  const { journal, run, scenario } = source;
  const last = journal.entries.at(-1);
  const ending = last && (last.delivered || !(last.query || last.error) ? 'was answered' : failureOf(last));
  const seen = last
    ? `Its last request, number ${last.request} (${oneLine(last.url)}), ${oneLine(ending ?? '')}.`
    : 'It never called the source.';
  // The scenario's cure is for its own faults and refusals. A crash after a good answer has some other cause.
  const metTheScenario = last?.fault || (last?.error && !isNotDescribed(last.error.code));
  const fix = (last ? metTheScenario && scenario.cure : harness.hookUp(log)) || null;
  const message = withLog(`The client ${stuck}. ${seen}`, log);
  return finding({ kind: 'stuck', run, request: last?.request, message, fix });
}
