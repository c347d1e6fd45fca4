import { formatCount } from '#shared';
import { idleFilters } from './absent-fields.js';
import { Deliveries } from './deliveries.js';
import type { History } from './history.js';
import { changedIgnoredInput } from './ignored-inputs.js';
import { doubtText } from './status.js';

/** The refusals which mean that the profile does not describe what the client sent. */
const NOT_DESCRIBED = new Set([
  'unknown-route',
  'unknown-method',
  'unknown-parameter',
  'bad-parameter',
  'bad-body',
  'unauthorized',
]);
const REFUSALS_SHOWN = 5;
const RELOADS =
  'Every run listed all the rows again, so no bookmark was tested. That is fine for a client that is meant to reload.';

export const isNotDescribed = (code: string): boolean => NOT_DESCRIBED.has(code);

/** Whether this run was sent every row that an earlier run could have had. Undefined where there is none. */
export function reloadedAll({ entries, log, batches, run }: History): boolean | undefined {
  const oldUpTo = batches.findLast((batch) => batch.run < run && !batch.during)?.to ?? 0;
  if (oldUpTo === 0) return undefined;
  const deliveries = new Deliveries(entries, log.length);
  const old = log.live().filter(({ seq }) => seq <= oldUpTo);
  // An inclusive bookmark brings the newest rows again, so rows of a single tick show nothing.
  if (old.every(({ stamp }) => stamp.tick === old[0]?.stamp.tick)) return undefined;
  return old.every((version) => deliveries.sentIn(version)?.run === run);
}

function refusals({ entries }: History): string[] {
  const notes = new Map<string, string>();
  for (const { error, request, method, url } of entries) {
    if (!error || !isNotDescribed(error.code) || notes.has(error.message) || notes.size >= REFUSALS_SHOWN) continue;
    notes.set(error.message, `Request ${request} (${method} ${url}) was refused: ${error.message}`);
  }
  return [...notes.values()];
}

/** What a reader should know beside the findings. `reloads` is for a pass in which every run was a full listing. */
export function notesOn(source: History, reloads: boolean): string[] {
  const { journal, entries, log, batches } = source;
  const input = changedIgnoredInput(source);
  const notes = [
    ...refusals(source),
    ...log.notes,
    ...idleFilters(source).map((it) => it.harmless && doubtText(it)),
    input && !input.couldLoseRows && doubtText(input),
    reloads && batches.length > 1 && RELOADS,
    journal.trimmed &&
      `The journal was trimmed to its last ${formatCount(entries.length)} requests. The wrong rows are exact; their causes may not be.`,
  ];
  return notes.filter((note) => typeof note === 'string');
}
